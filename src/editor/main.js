/** Splitpin's editor. It uses the public API only, and solves nothing itself: start at session/posing.js. */

import { setUpExports } from "./panels/exports.js";
import { setUpImports } from "./panels/imports.js";
import { setUpLanding } from "./panels/landing.js";
import { setUpLibrary } from "./panels/library.js";
import { setUpShell } from "./panels/shell.js";
import { setUpShortcuts } from "./panels/shortcuts.js";
import { setUpInspector } from "./rigging/inspector.js";
import { setUpSprites } from "./rigging/sprites.js";
import { setUpTree } from "./rigging/tree.js";
import { connect } from "./session/connection.js";
import { openLink } from "./session/documents.js";
import { followPoses } from "./session/posing.js";
import { guardUnsaved } from "./session/saving.js";
import { setUpStage } from "./stage/stage.js";
import { setUpTimeline } from "./timeline/timeline.js";
import { setUpDialogs } from "./ui/dialogs.js";
import { trackTyping } from "./ui/dom.js";
import { placeIcons } from "./ui/icons.js";

placeIcons();
trackTyping();
setUpDialogs();
guardUnsaved();
followPoses();

setUpShell();
setUpLibrary();
setUpStage();
setUpTimeline();
setUpTree();
setUpInspector();
setUpSprites();
setUpLanding();
setUpExports();
setUpImports();
setUpShortcuts();

connect();
openLink();
addEventListener("hashchange", openLink);

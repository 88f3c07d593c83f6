import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { assertNear, pivot, sum } from "./support/checks.js";
import { ROOT } from "./support/daemon.js";
import { suite } from "./support/suite.js";

const FIXTURES = join(ROOT, "tests/fixtures");
const CORPUS = process.env.SPLITPIN_CORPUS;

/** CMake packs archives, and is there wherever Splitpin is built. */
function pack(archive, folder, action, format) {
  execFileSync("cmake", ["-E", "tar", action, archive, `--format=${format}`, "."], { cwd: folder });
  return archive;
}

const zip = (archive, folder) => pack(archive, folder, "cf", "zip");

/** A .unitypackage holds each asset in a folder named by its guid. */
async function unityPackage(folder, assets) {
  for (const asset of assets) {
    const source = join(FIXTURES, "unity", asset);
    const entry = join(folder, /guid: (\w+)/.exec(await readFile(`${source}.meta`, "utf8"))[1]);
    await mkdir(entry, { recursive: true });
    await cp(source, join(entry, "asset"));
    await cp(`${source}.meta`, join(entry, "asset.meta"));
    await writeFile(join(entry, "pathname"), asset);
  }
  return pack(`${folder}.unitypackage`, folder, "czf", "gnutar");
}

async function closeReport(editor) {
  await editor.settled();
  await editor.click("Close");
}

suite("importing", (test) => {
  test("a zip, a .unitypackage and an Aseprite file are dropped in", { demo: false }, async ({ daemon, open }) => {
    const editor = await open("");
    await editor.drop([await unityPackage(join(daemon.folder, "sword"), ["Assets/Sword.prefab", "Assets/Blade.png"])]);
    await editor.sees("Imported 1 rig and 0 clips.");
    await closeReport(editor);
    assert.deepEqual(await daemon.ids("rigs"), [await editor.field("Rig").inputValue()]);

    const project = join(daemon.folder, "game");
    await cp(join(FIXTURES, "unity"), project, { recursive: true });
    await writeFile(
      join(project, "Assets/<b>Broken.anim"),
      "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n",
    );
    daemon.child.kill("SIGSTOP"); // Holds the import for as long as it takes to see its progress.
    try {
      await editor.drop([zip(`${project}.zip`, project)]);
      await editor.page.getByRole("progressbar", { name: "Importing game.zip" }).waitFor();
    } finally {
      daemon.child.kill("SIGCONT");
    }
    await editor.sees(/^Imported \d+ rigs/);
    await editor.sees(`rigs and ${(await daemon.ids("clips")).length} clips.`);
    assert.match(await editor.page.locator(".notices.error").textContent(), /<b>Broken\.anim.*LFS/);
    assert.match(await editor.page.locator(".notices.warning").textContent(), /Knight\.prefab.*guess/i);
    await closeReport(editor);
    assert.match(await editor.field("Rig").inputValue(), /Knight/);

    await editor.drop([
      await daemon.file("notes.zip", "not an archive"),
      join(FIXTURES, "sheets/aseprite/everything.aseprite"),
    ]);
    await editor.sees("Nothing was imported.");
    await editor.sees(/^Imported 0 rigs and \d+ clips?\./);
    await closeReport(editor);
    const flipBook = await editor.field("Clip").inputValue();
    assert.match(flipBook, /everything/);
    assert.ok(Object.keys((await daemon.clip(flipBook)).sprites).length > 0);
  });

  const skip = !CORPUS && "SPLITPIN_CORPUS is not set";
  test(
    "RedRunner is dropped in, and its arm and loose foot take drags",
    { demo: false, skip },
    async ({ daemon, open }) => {
      const editor = await open("");
      await editor.drop([zip(join(daemon.folder, "RedRunner.zip"), join(CORPUS, "ProntoStudios-RedRunner"))]);
      await editor.sees(/^Imported/);
      await closeReport(editor);
      const [rig, clip] = [await editor.field("Rig").inputValue(), await editor.field("Clip").inputValue()];
      const before = await daemon.posed(clip, 0, rig);
      await editor.drag("Body/Right Arm/Right Hand", [60, -20], 20);
      await editor.drag("Left Foot", [30, 10]);
      const after = await daemon.posed(clip, 0, rig);
      assert.ok(after.pose["Body/Right Arm"].rotation > before.pose["Body/Right Arm"].rotation + 10);
      assertNear(pivot(after, "Left Foot"), sum(pivot(before, "Left Foot"), await editor.worldOffset([30, 10])));
    },
  );
});

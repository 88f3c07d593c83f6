/** The stage's colours and pen strokes, in screen pixels. */

/** @import { Point } from "../api/types.js" */

export const COLOURS = {
  paper: "#edeae3",
  ground: "#e2ded4",
  grid: "rgb(60 50 30 / 5%)",
  horizon: "rgb(60 50 30 / 28%)",
  faint: "rgb(40 44 54 / 55%)",
  ink: "#282c36",
  white: "#ffffff",
  chain: "#f0a818",
  pin: "#1f74d0",
  limit: "#12866f",
  held: "#d8362a",
  earlier: "#d8362a",
  later: "#1f74d0",
};

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} points
 * @param {{colour: string, width: number, dash?: number[], fill?: string}} pen
 */
export function stroke(context, points, { colour, width, dash = [], fill }) {
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  if (fill) {
    context.fillStyle = fill;
    context.fill();
  }
  context.setLineDash(dash);
  context.lineCap = context.lineJoin = "round";
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} centre
 * @param {number} radius
 * @param {string} fill
 * @param {string} edge
 */
export function dot(context, centre, radius, fill, edge) {
  context.beginPath();
  context.arc(...centre, radius, 0, 2 * Math.PI);
  context.fillStyle = fill;
  context.fill();
  context.setLineDash([]);
  context.strokeStyle = edge;
  context.lineWidth = 1.5;
  context.stroke();
}

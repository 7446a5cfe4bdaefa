// Calls and the GPU's work along time, on a canvas that zooms and pans.
import { absence, el, fill, legend, note, printable, responsive, section, warning } from "./dom.js";
import { formatBytes, formatCount, formatDuration, roundTicks } from "./format.js";
import { placeLink } from "./route.js";
import { numberColumn, table } from "./table.js";

/** @import { Run } from "./model.js" */
/** @typedef {{name: string, events: TimedEvent[], end: number, until: number | null}} Strip */

const STRIP_HEIGHT = 36;
const BAR_HEIGHT = 18;
const RULER_HEIGHT = 22;
const MOST_STRIPS = 200;
const DEEPEST_NESTING = 6;
/** Each has a colour, by its place here. */
const EVENT_KINDS = [
  { label: "kernel", kinds: ["kernel"] },
  { label: "copy, memset or migration", kinds: ["copy", "memset", "migration"] },
  { label: "NVTX range", kinds: ["range"] },
  { label: "wait, or not timed", kinds: ["event-wait", "untimed"] },
  { label: "kernel with probes", kinds: [] },
  { label: "CUDA call", kinds: ["call"] },
];

/** @param {Topic} topic */
function seriesOf({ kind, has_probes }) {
  return EVENT_KINDS.findIndex(({ kinds }) => (has_probes ? !kinds.length : kinds.includes(kind)));
}

/**
 * @param {Topic} topic
 * @param {number} [amount] An event's.
 */
function titleOf({ kind, name }, amount) {
  if (kind === "untimed") return "not timed";
  return kind === "event-wait"
    ? `waits for ${amount === undefined ? "another stream" : `stream ${amount}`}`
    : name;
}

/**
 * Ranges that nest take further strips. Work on a stream that overlaps a little does not.
 * @param {Timeline} timeline
 */
function stripsOf({ processes, topics }) {
  return processes.flatMap(({ name, tracks, until_ns }) =>
    tracks.flatMap((track) => {
      /** @type {Strip[]} */
      const strips = [];
      for (const event of [...track.events].sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
        const mayNest = topics[event[2]].kind === "range";
        const free = strips.findIndex(
          (strip, i) => !mayNest || strip.end <= event[0] || i + 1 === DEEPEST_NESTING,
        );
        const title = processes.length > 1 ? `${name}, ${track.name}` : track.name;
        if (free < 0)
          strips.push({
            name: strips.length ? "nested" : title,
            events: [],
            end: 0,
            until: until_ns,
          });
        const strip = strips[free < 0 ? strips.length - 1 : free];
        strip.events.push(event);
        strip.end = Math.max(strip.end, event[0] + event[1]);
      }
      return strips;
    }),
  );
}

/**
 * From the first of the events to the last, with a little room around them.
 * @param {TimedEvent[]} events
 */
function extentOf(events) {
  const from = events.reduce((least, [start]) => Math.min(least, start), Infinity);
  const to = events.reduce((most, [start, duration]) => Math.max(most, start + duration), from + 1);
  return { from: Math.max(from - (to - from) / 50, 0), to: to + (to - from) / 50 };
}

class TimelineChart {
  /**
   * @param {Run} run
   * @param {Timeline} timeline
   * @param {Strip[]} strips
   */
  constructor(run, { topics }, strips) {
    this.run = run;
    this.topics = topics;
    this.series = topics.map(seriesOf);
    this.strips = strips;
    const events = strips.flatMap((strip) => strip.events);
    const kernels = events.filter((event) => topics[event[2]].kind === "kernel");
    this.whole = extentOf(events);
    this.busy = kernels.length ? extentOf(kernels) : this.whole;
    this.shown = this.busy;
    this.width = 1;
    this.caption = el(
      "p",
      { class: "pointed", "aria-live": "polite" },
      "Point at an event for its time.",
    );
    const label = "Timeline. Plus and minus zoom, and the arrows move.";
    this.canvas = el("canvas", {
      class: "timeline",
      tabindex: 0,
      role: "img",
      "aria-label": label,
    });
    this.canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    this.canvas.addEventListener("keydown", (event) => this.press(event));
    this.canvas.addEventListener("pointerdown", (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      this.point(event);
    });
    this.canvas.addEventListener("pointermove", (event) =>
      event.buttons ? this.move(-event.movementX / this.width, 1) : this.point(event),
    );
    this.canvas.addEventListener("themechange", () => this.draw());
  }

  /** @param {number} time */
  x(time) {
    return ((time - this.shown.from) / (this.shown.to - this.shown.from)) * this.width;
  }

  /** @param {{from: number, to: number}} extent */
  show(extent) {
    this.shown = extent;
    this.draw();
  }

  /**
   * Pans by a share of the width, and zooms around another.
   * @param {number} shift
   * @param {number} factor
   */
  move(shift, factor, pivot = 0.5) {
    const [{ from, to }, whole] = [this.shown, this.whole];
    const length = Math.min(Math.max((to - from) * factor, 100), whole.to - whole.from);
    const start = from + (to - from) * (shift + pivot) - length * pivot;
    const kept = Math.min(Math.max(start, whole.from), whole.to - length);
    this.show({ from: kept, to: kept + length });
  }

  /**
   * A plain turn of the wheel is left to scroll the page.
   * @param {WheelEvent} event
   */
  wheel(event) {
    if (event.ctrlKey || event.metaKey)
      this.move(0, Math.exp(event.deltaY / 300), event.offsetX / this.width);
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
      this.move(event.deltaX / this.width, 1);
    else return;
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, [number, number] | undefined>} */
    const moves = {
      "+": [0, 0.5],
      "=": [0, 0.5],
      "-": [0, 2],
      ArrowLeft: [-0.2, 1],
      ArrowRight: [0.2, 1],
    };
    const move = moves[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.move(...move);
  }

  /** @param {PointerEvent} pointer */
  point({ offsetX, offsetY }) {
    const events = this.strips[Math.floor((offsetY - RULER_HEIGHT) / STRIP_HEIGHT)]?.events ?? [];
    const event = events.findLast(
      ([start, duration]) =>
        this.x(start) - 2 <= offsetX && offsetX <= this.x(start + duration) + 2,
    );
    if (!event) return;
    const [start, duration, index, amount] = event;
    const topic = this.topics[index];
    const size = this.series[index] === 1 ? `, ${formatBytes(amount)}` : "";
    const time = `: ${topic.kind === "untimed" ? "within " : ""}${formatDuration(duration)}${size}, ${formatDuration(start)} into the run`;
    fill(
      this.caption,
      el("strong", "", titleOf(topic, amount)),
      time,
      topic.place && [", from ", placeLink(this.run, topic.place)],
    );
  }

  /** @param {number} width */
  resize(width) {
    const height = RULER_HEIGHT + this.strips.length * STRIP_HEIGHT;
    const ratio = Math.min(devicePixelRatio, 2);
    this.width = width;
    this.canvas.style.height = `${height}px`;
    this.canvas.width = width * ratio;
    this.canvas.height = height * ratio;
    this.canvas.getContext("2d")?.scale(ratio, ratio);
    queueMicrotask(() => this.draw());
    return this.canvas;
  }

  draw() {
    const pen = this.canvas.getContext("2d");
    if (!pen) return;
    const style = getComputedStyle(this.canvas);
    const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
    const height = RULER_HEIGHT + this.strips.length * STRIP_HEIGHT;
    pen.clearRect(0, 0, this.width, height);
    pen.font = `11px ${style.fontFamily}`;
    const ticks = roundTicks(this.shown.from, this.shown.to, this.width / 120);
    ticks.forEach((tick, i) => {
      pen.fillStyle = colour("rule");
      pen.fillRect(Math.round(this.x(tick)), 0, 1, height);
      pen.fillStyle = colour("dim");
      pen.fillText(
        i ? `+${formatDuration(tick - ticks[0])}` : formatDuration(tick),
        this.x(tick) + 4,
        13,
      );
    });
    const colours = {
      series: EVENT_KINDS.map((_, i) => colour(`series-${i}`)),
      ink: colour("on-series"),
      dim: colour("dim"),
    };
    this.strips.forEach((strip, i) =>
      this.drawStrip(pen, strip, RULER_HEIGHT + (i + 1) * STRIP_HEIGHT - BAR_HEIGHT - 2, colours),
    );
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Strip} strip
   * @param {number} y
   * @param {{series: string[], ink: string, dim: string}} colours
   */
  drawStrip(pen, { name, events, until }, y, colours) {
    pen.fillStyle = colours.dim;
    pen.fillText(name, 2, y - 4);
    if (until !== null) pen.fillText("| no events were kept from here on", this.x(until), y - 4);
    let covered = -1;
    for (const [start, duration, index, amount] of events) {
      const [left, right] = [
        Math.max(this.x(start), 0),
        Math.min(this.x(start + duration), this.width),
      ];
      if (left > this.width) break;
      if (right < 0 || (right < covered && right - left < 1)) continue;
      const width = Math.max(right - left - 1, 1);
      covered = left + width;
      pen.fillStyle = colours.series[this.series[index]];
      pen.fillRect(left, y, width, BAR_HEIGHT);
      pen.fillStyle = colours.ink;
      if (this.topics[index].has_probes) pen.fillRect(left, y + 1, width, 2);
      if (width < 24) continue;
      pen.fillText(
        printable(titleOf(this.topics[index], amount).slice(0, (width - 6) / 6.5)),
        left + 3,
        y + 13,
        width - 6,
      );
    }
  }
}

/**
 * @param {Run} run
 * @param {Timeline} timeline
 */
function topicTable(run, { topics, processes }) {
  const rows = topics.map((topic) => ({ topic, count: 0, time: 0 }));
  for (const { events } of processes.flatMap(({ tracks }) => tracks)) {
    for (const [, duration, index, amount] of events) {
      rows[index].count += topics[index].kind === "untimed" ? amount : 1;
      rows[index].time += duration;
    }
  }
  const timeOf = (/** @type {(typeof rows)[0]} */ row) =>
    row.topic.kind === "untimed" ? null : row.time;
  const kindOf = (/** @type {Topic} */ topic) =>
    topic.has_probes ? "kernel with probes" : topic.kind;
  return table(
    [
      {
        title: "Event",
        kind: "text",
        key: ({ topic }) => topic.name,
        cell: ({ topic }) => [
          el("span", "name", titleOf(topic)),
          " ",
          topic.place && placeLink(run, topic.place),
        ],
      },
      {
        title: "Kind",
        kind: "text wide",
        key: ({ topic }) => kindOf(topic),
        cell: ({ topic }) => kindOf(topic),
      },
      {
        title: "Count",
        key: (row) => row.count,
        cell: (row) => formatCount(row.count) + (row.topic.is_sample ? "+" : ""),
      },
      numberColumn("Time", timeOf, formatDuration),
    ],
    rows.sort((a, b) => (timeOf(b) ?? 0) - (timeOf(a) ?? 0)),
    15,
  );
}

/** @param {Run} run */
export function timelineView(run) {
  const { timeline } = run.data;
  const strips = timeline ? stripsOf(timeline) : [];
  if (!timeline || !strips.length)
    return section("Timeline", absence("Not measured. It takes a run on a GPU, with CUPTI."));
  const chart = new TimelineChart(run, timeline, strips.slice(0, MOST_STRIPS));
  const button = (/** @type {string} */ text, /** @type {() => void} */ onclick) =>
    el("button", { onclick }, text);
  const isPartial =
    timeline.left_out > 0 ||
    strips.length > MOST_STRIPS ||
    timeline.processes.some(({ is_cut }) => is_cut);
  const used = new Set(chart.series);
  return [
    section(
      "Timeline",
      timeline.activity &&
        note(`The GPU: ${timeline.activity}. Drag to move, and hold Ctrl to zoom with the wheel.`),
      timeline.cap && warning(timeline.cap),
      timeline.topics.some((topic) => topic.is_sample) &&
        note("Only the first calls that launch were recorded; `run --trace` records them all."),
      isPartial &&
        warning("This page holds only part of the timeline. `report --format trace` gives it all."),
      el(
        "div",
        "toolbar",
        el(
          "span",
          "buttons",
          button("Zoom in", () => chart.move(0, 0.5)),
          button("Zoom out", () => chart.move(0, 2)),
        ),
        el(
          "span",
          "buttons",
          button("Kernels", () => chart.show(chart.busy)),
          button("Whole run", () => chart.show(chart.whole)),
        ),
        legend(
          EVENT_KINDS.flatMap(({ label }, i) => (used.has(i) ? [[`series-${i}`, label]] : [])),
        ),
      ),
      chart.caption,
      responsive((width) => chart.resize(width)),
    ),
    section("Totals of the events above", topicTable(run, timeline)),
  ];
}

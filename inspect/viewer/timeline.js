// A run's callbacks along the time, with a lane for each queue. It zooms, pans and picks a callback.
/* global select, milliseconds, countUpTo */
/* exported Timeline, SLOW */

/** A callback that takes more microseconds than this has blocked the loop. */
const SLOW = 50_000;
const LANE_HEIGHT = 18;
const LABEL_WIDTH = 84;
const NARROWEST_SPAN = 20; // microseconds
const DRAG_DISTANCE = 5;

class Timeline {
  #run;
  #canvas;
  #lanes;
  #whole;
  #start = 0;
  #span;
  /** @type {Step} */
  #step;

  /** @param {HTMLElement} box @param {Run} run @param {(callback: Callback) => void} pick */
  constructor(box, run, pick) {
    this.#run = run;
    this.#step = run.steps[0];
    this.#lanes = [...new Set(run.callbacks.map(({ queue }) => queue))];
    this.#span = this.#whole = Math.max(run.steps[run.steps.length - 1].time, NARROWEST_SPAN);
    const canvas = (this.#canvas = /** @type {HTMLCanvasElement} */ (select('canvas', box)));
    canvas.style.height = `${(this.#lanes.length + 1) * LANE_HEIGHT}px`;
    new ResizeObserver(() => this.#draw()).observe(canvas);
    select('.zoom-in', box).onclick = () => this.#zoom(1 / 4, this.#step.time);
    select('.zoom-out', box).onclick = () => this.#zoom(4, this.#step.time);
    select('.zoom-all', box).onclick = () => this.#zoom(Infinity, 0);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.#zoom(2 ** (event.deltaY / 200), this.#timeAt(event.offsetX));
    };
    canvas.onpointerdown = (down) => {
      const start = this.#start;
      let dragged = false;
      canvas.setPointerCapture(down.pointerId);
      canvas.onpointermove = ({ offsetX }) => {
        dragged ||= Math.abs(offsetX - down.offsetX) > DRAG_DISTANCE;
        if (dragged) this.#look(start - (offsetX - down.offsetX) / this.#scale);
      };
      canvas.onlostpointercapture = () => (canvas.onpointermove = canvas.onpointerup = null);
      canvas.onpointerup = ({ offsetX, offsetY }) => {
        const callback = dragged ? undefined : this.#nearest(this.#timeAt(offsetX), offsetY);
        if (callback) pick(callback);
      };
    };
  }

  /** Pixels for each microsecond. */
  get #scale() {
    return (this.#canvas.clientWidth - LABEL_WIDTH - 2) / this.#span;
  }

  /** @param {number} x */
  #timeAt = (x) => this.#start + (x - LABEL_WIDTH) / this.#scale;

  /** @param {number} start */
  #look(start) {
    this.#start = Math.max(0, Math.min(this.#whole - this.#span, start));
    this.#draw();
  }

  /** @param {number} factor @param {number} fixed The time that stays where it is. */
  #zoom(factor, fixed) {
    const share = Math.max(0, Math.min(1, (fixed - this.#start) / this.#span));
    this.#span = Math.max(NARROWEST_SPAN, Math.min(this.#whole, this.#span * factor));
    this.#look(fixed - share * this.#span);
  }

  /** @param {number} time @param {number} y */
  #nearest(time, y) {
    const lane = this.#lanes[Math.floor(y / LANE_HEIGHT)];
    const distance = (/** @type {Callback} */ { began, duration }) => Math.max(began - time, time - began - duration);
    const candidates = this.#run.callbacks.filter(({ queue }) => !lane || queue === lane);
    return candidates.reduce((a, b) => (distance(b) < distance(a) ? b : a), candidates[0]);
  }

  /** @param {Step} step */
  show(step) {
    this.#step = step;
    const inSight = step.time >= this.#start && step.time <= this.#start + this.#span;
    this.#look(inSight ? this.#start : step.time - this.#span / 2);
  }

  #draw() {
    const canvas = this.#canvas;
    const { clientWidth: width, clientHeight: height } = canvas;
    const pen = canvas.checkVisibility() && canvas.getContext('2d');
    if (!pen) return;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    const { color: faint, caretColor: bar, outlineColor: slow, fontFamily } = getComputedStyle(canvas);
    const [start, end, scale] = [this.#start, this.#start + this.#span, this.#scale];
    const xOf = (/** @type {number} */ time) => LABEL_WIDTH + Math.max(0, time - start) * scale;

    const { callbacks } = this.#run;
    const drawnUpTo = this.#lanes.map(() => 0);
    for (const { began, duration, queue } of callbacks.slice(
      0,
      countUpTo(callbacks, (each) => each.began, end),
    )) {
      const lane = this.#lanes.indexOf(queue);
      const right = Math.max(xOf(began) + 2, xOf(began + duration));
      if (began + duration < start || right < drawnUpTo[lane] + 1) continue;
      drawnUpTo[lane] = right;
      pen.fillStyle = duration > SLOW ? slow : bar;
      pen.fillRect(xOf(began), lane * LANE_HEIGHT + 3, right - xOf(began), LANE_HEIGHT - 6);
    }
    pen.fillStyle = faint;
    if (this.#step.time >= start) pen.fillRect(xOf(this.#step.time), 0, 2, height - LANE_HEIGHT);

    Object.assign(pen, { font: `12px ${fontFamily}`, textBaseline: 'middle' });
    this.#lanes.forEach((name, lane) => pen.fillText(name, 0, (lane + 0.5) * LANE_HEIGHT));
    const [from, to] = [milliseconds(start), milliseconds(end)];
    pen.fillText(from, LABEL_WIDTH, height - LANE_HEIGHT / 2);
    pen.fillText(to, width - pen.measureText(to).width, height - LANE_HEIGHT / 2);
    canvas.ariaLabel = `The callbacks from ${from} to ${to}`;
  }
}

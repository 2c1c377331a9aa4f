// The steps on one picture, with undo. Each change sends them all, and the server solves what is new.

import { solve } from "./api.js";

const STALE = 409;

export class Session {
  #past = [];
  #future = [];
  #serial = 0;
  #latest = null;

  /** `listener` has `changed()`, `solved()` and `failed(message)`. */
  constructor(item, { steps, lease, width, height }, listener) {
    Object.assign(this, { item, steps, lease, width, height, listener });
    // Steps from an earlier visit can be undone too.
    this.#past = steps.map((_, count) => () => steps.slice(0, count));
    this.solution = null;
    this.erased = new Set();
    this.isBusy = false;
    this.isUnsaved = false;
  }

  get canUndo() { return this.#past.length > 0; }
  get canRedo() { return this.#future.length > 0; }
  get method() { return this.steps.findLast((step) => step.method)?.method ?? { name: "segment", smoothness: 1 }; }
  get box() { return this.steps.findLast((step) => step.box || step.find || step.mask)?.box; }
  get strokes() { return this.steps.filter((step) => step.stroke && !this.erased.has(step)).map((step) => step.stroke); }

  add(step) { this.replace([...this.steps, step]); }

  replace(steps) {
    this.#future = [];
    this.#move([() => steps], this.#past);
  }

  undo() { this.#move(this.#past, this.#future); }
  redo() { this.#move(this.#future, this.#past); }

  #move(source, target) {
    if (!source.length) return;
    const current = this.steps;
    target.push(() => current);
    this.steps = source.pop()();
    this.sync();
  }

  sync() {
    this.isBusy = true;
    this.#latest = this.#send(++this.#serial, this.steps);
    this.listener.changed();
  }

  /** Resolves to whether the server has the steps as they stand. */
  async settled() {
    while (this.isBusy) await this.#latest;
    return this.#latest;
  }

  async #send(serial, steps) {
    const ask = (rough) => solve(this.item, { lease: this.lease, serial, steps, rough }).catch((error) => ({ error }));
    let answer = await ask(true);
    if (answer.rough && serial === this.#serial) {
      this.solution = answer;
      this.listener.solved();
      answer = await ask(false);
    }
    if (serial !== this.#serial) return false; // Newer steps are on their way.
    this.isBusy = false;
    const { error } = answer;
    if (error?.step !== undefined) {
      this.steps = steps.toSpliced(error.step, 1);
      if (error.step === steps.length - 1) this.#past.pop();
      this.sync();
    } else if (error) {
      this.isUnsaved = error.status === 0 || error.status === STALE;
    } else {
      this.solution = answer;
      this.erased = new Set(answer.erased.map((at) => steps[at]));
      this.isUnsaved = Boolean(answer.unsaved);
      this.listener.solved();
    }
    if (error) this.listener.failed(error.message);
    else if (answer.unsaved) this.listener.failed(`Your work is not being saved: ${answer.unsaved}. Use Save to keep it.`);
    this.listener.changed();
    return !error;
  }
}

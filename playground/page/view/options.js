// The fields that say how to count moves, and how to search.

/** @import { Metric, Options } from "../rpc/messages.js" */

import { byId, setText } from "./dom.js";

export class OptionsForm {
  #metric = byId("metric", HTMLSelectElement);
  #timeLimit = byId("time-limit", HTMLSelectElement);
  #algorithm = byId("algorithm", HTMLSelectElement);
  #heuristic = byId("heuristic", HTMLSelectElement);
  #weight = byId("weight", HTMLInputElement);
  #requireOptimal = byId("require-optimal", HTMLInputElement);

  /** @param {() => void} onMetric */
  constructor(onMetric) {
    this.#metric.addEventListener("change", onMetric);
    byId("options", HTMLElement).addEventListener("input", () => this.summarize());
  }

  get metric() {
    return /** @type {Metric} */ (this.#metric.value || undefined);
  }

  set metric(metric) {
    this.#metric.value = metric ?? "";
  }

  /**
   * Those that have their defaults are undefined.
   * @returns {Options}
   */
  get values() {
    return {
      metric: this.metric,
      timeLimit: this.#timeLimit.value || undefined,
      algorithm: this.#algorithm.value || undefined,
      heuristic: this.#heuristic.value || undefined,
      weight: this.#weight.value === "" ? undefined : this.#weight.valueAsNumber,
      requireOptimal: this.#requireOptimal.checked || undefined,
    };
  }

  /** @param {number} seconds The most that the server allows. */
  capTimeLimit(seconds) {
    for (const option of this.#timeLimit.options) option.disabled = parseFloat(option.value) > seconds;
  }

  /** The fields are mostly folded away, and a link can set the metric unseen. */
  summarize() {
    const { weight, requireOptimal } = this.values;
    const chosen = [this.#metric, this.#timeLimit, this.#algorithm, this.#heuristic]
      .filter(({ value }) => value)
      .map(({ selectedOptions }) => selectedOptions[0].text);
    if (weight !== undefined) chosen.push(`Weight ${weight}`);
    if (requireOptimal) chosen.push("Proven only");
    const blank = byId("blank", HTMLInputElement).value;
    if (blank) chosen.push(`${blank} is the blank`);
    setText("chosen", chosen.join(" · "));
  }
}

// The signal that carries a priority for `scheduler.postTask`.
const { DOMException } = require('../../webapi/dom-exception.js');
const { AbortController, AbortSignal } = require('../../webapi/events/abort.js');
const { Event, defineEvent, field } = require('../../webapi/events/event.js');
const { defineHandlers, dispatch } = require('../../webapi/events/target.js');
const { defineInterface, dictionary } = require('../../webapi/interface.js');

/** @typedef {'user-blocking' | 'user-visible' | 'background'} Priority */

/** `moves` requeue the tasks that follow the signal. @type {WeakMap<object, {priority: Priority, changing: boolean, moves: Set<() => void>}>} */
const priorities = new WeakMap();

/** @param {unknown} value @returns {Priority} */
function toPriority(value) {
  const name = `${value}`;
  if (name === 'user-blocking' || name === 'user-visible' || name === 'background') return name;
  throw new TypeError(`'${name}' is not a task priority; use user-blocking, user-visible or background.`);
}

const TaskPriorityChangeEvent = defineEvent('TaskPriorityChangeEvent', Event, { previousPriority: field.text });

class TaskSignal extends AbortSignal {
  get priority() {
    return priorities.get(this)?.priority;
  }
}

class TaskController extends AbortController {
  #state;

  /** @param {unknown} [init] */
  constructor(init = undefined) {
    const { priority = 'user-visible' } = dictionary(init, 'init');
    super();
    this.#state = { priority: toPriority(priority), changing: false, moves: new Set() };
    priorities.set(Object.setPrototypeOf(this.signal, TaskSignal.prototype), this.#state);
  }

  /** @param {unknown} value */
  setPriority(value) {
    const state = this.#state;
    const [previousPriority, priority] = [state.priority, toPriority(value)];
    if (state.changing) throw new DOMException('The priority is being changed already.', 'NotAllowedError');
    if (priority === previousPriority) return;
    Object.assign(state, { priority, changing: true });
    for (const move of state.moves) move();
    dispatch(this.signal, new TaskPriorityChangeEvent('prioritychange', { previousPriority }));
    state.changing = false;
  }
}

defineHandlers(TaskSignal.prototype, ['prioritychange']);
defineInterface(TaskSignal);
defineInterface(TaskController);

module.exports = { TaskController, TaskSignal, TaskPriorityChangeEvent, priorities, toPriority };

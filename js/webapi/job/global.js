// The `job` global of a config's scripts: name, env, event and state.
const { parse, stringify } = JSON;

/** @type {{name: string, env: Record<string, string>, event: object, state: unknown}} */
const job = parse(require('native:job').take?.() ?? 'null');

/** The state to hand to the next run. Nothing, which fails this one, if JSON cannot hold it. */
function stateText() {
  try {
    return stringify(job.state) ?? '{}';
  } catch (error) {
    require('native:host').write(2, `job.state cannot be saved as JSON: ${error}\n`);
    return undefined;
  }
}

module.exports = { job, stateText };

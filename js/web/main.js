// The entry of browser mode.
const { options, notePage } = require('native:host');
const { loadPage } = require('./page/load.js');
const { progress } = require('./page/progress.js');
const { openWindow } = require('./window/window.js');

require('native:modules').onImport(() => require('./page/modules.js').graph);

/** @type {import('./page/clicks.js').Clicks | undefined} */
let clicks;

/** @type {Lifecycle} */
const lifecycle = {
  ...openWindow(),
  main() {
    if (options.clicks.length) clicks = new (require('./page/clicks.js').Clicks)(options.clicks);
    loadPage(() => clicks?.start());
  },
  idle: () => clicks?.settled(),
  finish() {
    if (options.tracing && progress.document)
      notePage(require('native:serialize').innerHtml(require('native:records').page));
  },
};

module.exports = lifecycle;

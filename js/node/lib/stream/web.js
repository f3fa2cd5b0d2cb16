// node:stream/web
require('../../../shared/lazy.js').defineLazily(module.exports, require('../../../shared/streams/classes.js'), true);

// node:stream/web
require('../../../host/lazy.js').defineLazily(module.exports, require('../../../webapi/streams/classes.js'), true);

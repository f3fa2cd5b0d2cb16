// Node's `cluster`.
const { Worker } = require('../cluster/worker.js');
const EventEmitter = require('./events.js');

const id = require('native:threads').id ? 0 : Number(require('native:process').variable('NODE_UNIQUE_ID'));
const cluster = Object.assign(new EventEmitter(), { isWorker: id > 0, isMaster: !id, isPrimary: !id, Worker });

if (id > 0) require('../cluster/member.js').makeMember(cluster, id);
else require('../cluster/primary.js').makePrimary(cluster);

module.exports = cluster;

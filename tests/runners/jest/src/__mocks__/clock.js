module.exports = 'manual';

const { getUser } = require('./api');
module.exports = async (id) => `hello ${(await getUser(id)).name}`;

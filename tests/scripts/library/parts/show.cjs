/** Logs what a function returns, or the code and message of what it throws. */
module.exports = function show(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(`${error.name} ${error.code}: ${error.message}`);
  }
};

// Importing a CommonJS file runs none of its getters that do more than return a variable.
import * as exported from './parts/getters.cjs';

console.log(Object.keys(exported).join());

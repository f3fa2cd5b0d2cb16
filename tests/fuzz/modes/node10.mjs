import { nodeTarget } from '../node-programs.mjs';

export default () => nodeTarget('node10', { modern: false });

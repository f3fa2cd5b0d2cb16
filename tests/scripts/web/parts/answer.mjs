/* global note */
note('module part');
export const answer = 42;

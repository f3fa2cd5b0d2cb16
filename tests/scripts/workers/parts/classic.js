/* global importScripts, helper */
importScripts('helper.js', 'data:text/javascript,self.second = 2');
postMessage([
  helper,
  self.second,
  name,
  location.pathname.split('/').pop(),
  typeof document,
  self instanceof EventTarget,
]);
try {
  importScripts('absent.js');
} catch (error) {
  postMessage(error.name);
}
import('./double.js').then(({ double }) => postMessage(double(4)));

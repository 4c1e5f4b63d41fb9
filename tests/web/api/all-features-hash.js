// Written by `npm run pin`.
export const pinnedHash = "a40bb666ae610c14-916036ae";

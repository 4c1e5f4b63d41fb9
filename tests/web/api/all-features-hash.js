// Written by `npm run pin`.
export const pinnedHash = "b66bc29190e8af06-a6089481";

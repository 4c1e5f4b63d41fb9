// Written by `npm run pin`.
export const pinnedHash = "465e698fc6ae4aac-41207b40";

// Written by `npm run pin`.
export const pinnedHash = "461a509c101b3e3a-0d9bf396";

import { getHeapSpaceStatistics } from "node:v8";

/** What V8's space for new objects holds. Between two collections it only grows. */
export const youngBytes = () =>
  getHeapSpaceStatistics().find((space) => space.space_name === "new_space").space_used_size;

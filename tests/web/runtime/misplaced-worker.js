// The package's worker script, made to trap before it is ready: its thread's data is beyond the memory.
import { parentPort } from "node:worker_threads";
import "../../../dist/scree-worker.js";

const receive = parentPort.onmessage;
parentPort.onmessage = ({ data }) => receive({ data: "thread" in data ? { ...data, thread: -65536 } : data });

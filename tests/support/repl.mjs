// Evaluates each line that it reads, and prints the value as a line of JSON.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

Object.assign(globalThis, await import(pathToFileURL(process.argv[2])));

globalThis.until = async (condition) => {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 5));
};
const late = () => new Promise((_, reject) => setTimeout(() => reject(new Error("waited too long")), 120_000).unref());
const plain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);

for await (const line of createInterface({ input: process.stdin })) {
  const answer = await Promise.race([(0, eval)(`(async () => { ${JSON.parse(line)} })()`), late()]).then(
    (value) => ({ value: value ?? null }),
    (error) => ({ error: error.stack }),
  );
  console.log(JSON.stringify(answer, plain));
}
process.exit();

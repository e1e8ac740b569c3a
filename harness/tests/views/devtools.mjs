// Usage: node devtools.mjs MODEL FILE
// Prints, as JSON, what the profile model of Chrome DevTools makes of a .cpuprofile.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

const [modelPath, file] = process.argv.slice(2);
const { CPUProfileDataModel } = await import(pathToFileURL(modelPath).href);
const model = new CPUProfileDataModel(JSON.parse(readFileSync(file, 'utf8')));

const stacks = model.nodes().filter((node) => node.self > 0).map((node) => {
  const names = [];
  for (let frame = node; frame.parent; frame = frame.parent) names.unshift(frame.functionName);
  return {
    names,
    selfMs: node.self,
    samples: model.samples.filter((id) => id === node.id).length,
    place: [node.url, node.lineNumber, node.columnNumber],
    lines: node.positionTicks,
    bailout: node.deoptReason,
  };
});
console.log(JSON.stringify({ hits: model.totalHitCount, stacks }));

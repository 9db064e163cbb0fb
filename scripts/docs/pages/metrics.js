import { Metrics } from '../../../src/cluster/coordinator/registry/metrics.ts';
import { code, codes, table } from '../markdown.js';

export default async () => {
  const text = await new Metrics().text([{ name: 'default', summary: {}, totals: {} }], [], 0);
  const rows = text
    .split(/^# HELP /m)
    .slice(1)
    .map((metric) => {
      const [, name, help, type] = /^(\S+) (.*)\.\n# TYPE \S+ (\S+)/.exec(metric);
      const labels = new Set([...metric.matchAll(/(\w+)="/g)].map(([, label]) => label));
      labels.delete('le');
      return [code(name), type, codes([...labels]), help];
    });
  return ["# The master's metrics", table(['Name', 'Type', 'Labels', 'Meaning'], rows)];
};

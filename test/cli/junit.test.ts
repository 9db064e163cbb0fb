import { execFileSync } from 'node:child_process';
import { expect } from 'chai';
import { junitXml } from '../../src/cli/output/junit.js';
import { requireProgram } from '../support/programs.js';

const READER = `
import json, sys, xml.etree.ElementTree as tree
nodes = tree.parse(sys.stdin.buffer).iter()
print(json.dumps([{"tag": node.tag, **node.attrib, "text": (node.text or "").strip()} for node in nodes]))`;

describe('JUnit XML, as another parser reads it', () => {
  let python;
  before(function () {
    python = requireProgram(this, 'python3');
  });
  const nodesOf = (suite) => JSON.parse(execFileSync(python, ['-c', READER], { input: junitXml(suite) }).toString());

  it('counts and describes each outcome', () => {
    const cases = [
      { name: 'a', outcome: 'passed', seconds: 1e-9 },
      { name: 'b', outcome: 'failed', message: 'too late', details: ['one', 'two'] },
      { name: 'c', outcome: 'skipped', message: 'no state' },
    ];
    const [, suite, ...nodes] = nodesOf({ name: 'door', cases, seconds: 1.23456 });
    expect(suite).to.include({ name: 'door', tests: '3', failures: '1', errors: '0', skipped: '1', time: '1.235' });
    expect(nodes).to.deep.equal([
      { tag: 'testcase', classname: 'door', name: 'a', time: '0', text: '' },
      { tag: 'testcase', classname: 'door', name: 'b', text: '' },
      { tag: 'failure', message: 'too late', text: 'too late\none\ntwo' },
      { tag: 'testcase', classname: 'door', name: 'c', text: '' },
      { tag: 'skipped', text: '' },
      { tag: 'system-out', text: 'no state' },
    ]);
  });

  for (const [text, read = text] of [
    ['<a b="c">&amp; \'é\' 🙂\t</a>'],
    ['a\0b\x1b[0m\r\x85\ud800\uffff', 'a\\u0000b\\u001b[0m\\u000d\\u0085\\ud800\\uffff'],
    [']]><x/>]]><y/>', ']]\\u003e<x/>]]\\u003e<y/>'],
  ]) {
    it(`keeps ${read} as text`, () => {
      const nodes = nodesOf({ name: text, cases: [{ name: text, outcome: 'failed', message: text }] });
      expect(nodes.slice(2)).to.deep.equal([
        { tag: 'testcase', classname: read, name: read, text: '' },
        { tag: 'failure', message: read, text: read },
      ]);
    });
  }
});

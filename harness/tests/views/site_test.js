// The lessons as a student gets them: a folder, a browser, and nothing else.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { PHONE, overflow, project, runTests, skip } = require('./browser.js');

const GUIDE = path.join(project, 'docs/lessons.md');
const SCENARIOS = path.join(project, 'scenarios/lessons');
if (spawnSync('cmark-gfm', ['--version']).error) skip('cmark-gfm');

// For each lesson: the change that its text asks for, where that shows, and what is there before and after.
const CHANGES = [
  ['interval', '100us', '#shares', /verify00\.0%/, /verify22\.0%/],
  ['interval', '1ms', '#flame-1 h3', /: 2\d samples/, /: (9|10)\d samples/],
  ['jitter', '999us', '#shares', /physics00\.0%90\.0%/, /physics[89]\d[89]\d\.\d%90\.0%/],
  ['clock', 'cpu', '#flame-1', /10 samples.*read/, /3 samples(?!.*read)/],
  ['granularity', '0ms', '#flame-1 h3', /: 5 samples/, /: 20 samples/],
  ['delivery', 'anywhere', '#shares', /note433\.3%/, /crunch12100\.0%/],
  ['profiler', 'core', '#verdicts', /2 exact.*2 wrong/, /4 exact.*0 wrong/],
  ['profiler', 'core', '#shares', /square2/, /square5/],
  ['profiler', 'core', '#shares', /setup00\.0%/, /setup240\.0%/],
  ['ring', '16', '#verdicts', /6 declined/, /15 exact/],
  ['profiler', 'core', '#timeline', /violation/, /^(?!.*violation)/],
  ['profiler', 'core', '#shares', /parse00\.0%/, /parse675\.0%/],
  ['profiler', 'core', '#flame-1', /^(?!.*save).*copy/, /load33\.3%.*save66\.7%/],
  ['profiler', 'core', '#try', /▶ this relaxed load is stale/, /no failure/],
];

function build(status, command, guide) {
  const result = spawnSync('bash', [path.join(project, 'docs/build-lessons.sh'), command, guide, SCENARIOS, 'built'], { encoding: 'utf8' });
  assert.equal(result.status, status, result.stderr);
  return result.stderr;
}

const plain = (markdown) => markdown.replace(/[*`]/g, '').replace(/\s+/g, ' ').trim();

async function checkLinks(page) {
  for (const href of await page.locator('a').evaluateAll((links) => links.map((link) => link.href))) {
    assert.equal(path.dirname(fileURLToPath(href)), path.resolve('sent #1'));
    assert.ok(fs.existsSync(fileURLToPath(href)), href);
  }
}

runTests({
  async 'leads from the index to the last lesson, in a copy of the folder'({ page, command, open, text, texts }) {
    const hasWeakMemory = !fs.readFileSync(command).includes('__asan_init');
    const sections = fs.readFileSync(GUIDE, 'utf8').split(/^## /m).filter((section) => /^\d/.test(section));
    assert.equal(sections.length, CHANGES.length);
    build(0, command, GUIDE);
    fs.cpSync('built', 'sent #1', { recursive: true });
    fs.rmSync('built', { recursive: true });

    await page.setViewportSize(PHONE);
    await open('sent #1/index.html');
    await checkLinks(page);
    const entries = await texts('#lessons li');
    for (const [i, section] of sections.entries()) {
      const [title, ...paragraphs] = section.replace(/```[^]*?```|<!--.*-->/g, '').split('\n\n').map(plain);
      await page.locator('header [rel=next]').click();
      await page.locator('#command').waitFor();
      assert.equal(await text('h1'), title);
      assert.equal(entries[i], title + plain(/\*\*([^]*?)\*\*/.exec(section)[1]));
      assert.deepEqual((await texts('article p')).map(plain), paragraphs.filter(Boolean));
      assert.match(await text('article p:last-child'), /^Answer\./);
      assert.equal(await overflow(page), 0, title);
      assert.equal(await overflow(page, 'article pre >> nth=0'), 0, title);
      await checkLinks(page);
      const explained = /--explain (\d+)/.exec(section);
      if (explained) assert.match(await text('#headline'), new RegExp(`^Tick ${explained[1]} `));

      const [control, value, selector, before, after] = CHANGES[i];
      if (hasWeakMemory || !title.includes('stale read')) assert.match(await text(selector), before);
      await page.locator('#controls').getByLabel(control).selectOption(value);
      assert.match(await text(selector), after);
    }
    assert.deepEqual(await texts('[rel=next]'), []);
    await page.locator('footer [rel=prev]').click();
    await page.getByRole('heading', { name: sections.at(-2).split('\n')[0] }).waitFor();
    await page.locator('header').getByText('All lessons').click();
    await page.locator('#lessons').waitFor();
  },

  async 'keeps the settings in the address, and the text as text'({ page, command, open, text, texts }) {
    fs.writeFileSync('guide.md', ['# A & B', '## 1 < 2', '**Is `</script>` text?** <img src=x> See [more](more.md).',
      '<!-- page: run 01-sample --set=sampler.interval=1ms,500us --seed=1,2 -->', ''].join('\r\n\r\n'));
    build(0, command, 'guide.md');
    await open('built/01-sample.html', '#seed=7');
    assert.equal(await page.title(), '1 < 2');
    assert.equal(await text('article strong'), 'Is </script> text?');
    assert.deepEqual(await texts('img, article a'), []);
    assert.equal(await text('#try .note'), 'This page has no run with seed “7”.');

    await page.getByLabel('interval').selectOption('500us');
    await page.getByLabel('seed').selectOption('2');
    await page.locator('h1').click();
    await page.keyboard.press('ArrowRight');
    await page.reload();
    assert.match(await text('#verdicts'), /20 exact.*seed 2/);
    assert.match(await text('#headline'), /^Tick 2 at 1 ms/);
  },

  async 'takes no line of code for a heading'({ command, open, texts }) {
    fs.writeFileSync('guide.md', ['# A', '## B', '<!-- page: run 01-sample -->', '````sh', '```', '## one', '````', '~~~', '## two', '~~~', 'The end.', ''].join('\n'));
    build(0, command, 'guide.md');
    await open('built/01-sample.html');
    assert.deepEqual(await texts('article pre, article p'), ['```\n## one\n', '## two\n', 'The end.']);
  },

  async 'leaves the site alone if a lesson is bad'({ command }) {
    fs.mkdirSync('built');
    for (const [line, cause] of [['run 01-sample --seed="', /is not: run/], ['run 01-sample --seed=1,x', /--seed=x/], ['run none', /no scenario for 'none'/],
      ['run index', /two pages would be 'index.html'/], ['run 01-sample -->\n## C\n<!-- page: hunt 01-sample', /two pages would be '01-sample.html'/],
      ['run 01-sample -->\n```\n## C\n<!-- page: run none', /fence is never closed/]]) {
      fs.writeFileSync('guide.md', `# A\n## B\n<!-- page: ${line} -->\n`);
      assert.match(build(2, command, 'guide.md'), cause);
      assert.deepEqual(fs.readdirSync('built'), []);
    }
  },
});

// Drives the pages as a reader would. Every expected value is worked out from its scenario.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { runTests } = require('./browser.js');

const HOSTILE = '</script><img src=x onerror="alert(1)"><!-- \'a\';b\nc 解析 \\ @DATA@';
const HOSTILE_PRINTED = HOSTILE.replace(';', ':').replace('\n', ' ');

// Ticks 1 and 2 fall in main, and 3 to 10 in parse.
const CALLS = `about: Two functions.
functions:
  main: [{work: 2ms}, {call: parse}]
  parse: [{work: 8ms}]
isolates:
  app: [{call: main}]
`;

async function showRun({ profsim, open }, scenario, status = 0, ...words) {
  fs.writeFileSync('a.yaml', typeof scenario === 'string' ? scenario : JSON.stringify(scenario));
  profsim(status, 'run', 'a.yaml', '-o', 'a.html', ...words);
  await open('a.html');
}

const names = (tools, panel) => tools.page.locator(`${panel} li`)
  .evaluateAll((items) => items.map((item) => item.firstChild.textContent));

/** The lane's pixels, once the next frame has drawn them. */
const picture = (page) => page.locator('.lane').evaluate(async (canvas) => {
  await new Promise(globalThis.requestAnimationFrame);
  return canvas.toDataURL();
});

/** What the pointer is told at that share of a lane's width. Marks are at y = 10, and calls from 44, 24 to a row. */
async function pointAt(page, share, y, index = 0) {
  const lane = page.locator('.lane').nth(index);
  await lane.hover({ position: { x: share * (await lane.boundingBox()).width, y } });
  return lane.getAttribute('title');
}

async function showLesson({ profsim, open }, name, status, ...words) {
  profsim(status, 'run', `${__dirname}/../../../scenarios/lessons/${name}.yaml`, '-o', 'a.html', ...words);
  await open('a.html');
}

runTests({
  async 'ends an inlined call at its deopt'(tools) {
    await showLesson(tools, '08-inlining', 0, '--profiler', 'core');
    assert.match(await pointAt(tools.page, 0.4, 80), /^square \(inlined\): 3 ms from/);
    assert.match(await pointAt(tools.page, 0.75, 80), /^square: 2 ms from/);
  },

  async 'marks a signal that waits, and the violation that ends the run'(tools) {
    const { page } = tools;
    // The run ends at 1.5 ms.
    await showLesson(tools, '11-racing-stop', 1);
    assert.equal(await pointAt(page, 0.5, 56), '(program): 1.5 ms from 0 ns');
    assert.match(await pointAt(page, 0.663, 10), /^1 ms: signal raised \(not handled when the run ended (0.5 ms|500 .s) later\)$/);
    assert.equal(await pointAt(page, 0.99, 10), '1.5 ms: violation default-action');
    assert.ok((await page.locator('#source').boundingBox()).width > 1000, 'with no tick, the source has the whole width');
    await showLesson(tools, '11-racing-stop', 0, '--profiler', 'core');
    assert.match(await pointAt(page, 0.455, 10), /^1 ms: signal raised \(discarded (0.2 ms|200 .s) later\)$/);
    await showLesson(tools, '06-safepoints', 0);
    assert.equal(await pointAt(page, 0.337, 10), '4 ms: signal raised (delivered 2 ms later)');
  },

  async 'ends each lane with its thread, and marks no signal that comes at once'(tools) {
    await showRun(tools, { isolates: { brief: [{ work: '2ms' }], long: [{ work: '4ms' }] } });
    assert.match(await pointAt(tools.page, 0.25, 56, 0), /^\(program\): 2 ms from/);
    assert.match(await pointAt(tools.page, 0.25, 56, 1), /^\(program\): 4 ms from/);
    assert.doesNotMatch((await tools.texts('#timeline .key')).join(), /signal|violation/);
  },

  async 'picks a tick and steps'(tools) {
    const { page, text, open } = tools;
    await showRun(tools, CALLS);
    assert.equal(await text('.about'), 'Two functions.');
    const { width } = await page.locator('.lane').boundingBox();
    await page.locator('.lane').click({ position: { x: 0.31 * width, y: 30 } });
    assert.match(await text('#headline'), /^Tick 3 at 3 ms on app.*exact/);
    assert.deepEqual(await names(tools, '#truth'), ['parse', 'main']);
    assert.deepEqual(await names(tools, '#sample'), ['parse', 'main']);
    assert.equal(await text('#source [aria-current]'), '  parse: [{work: 8ms}]');
    assert.equal(await text('#truth li:first-child small'), 'script line 2');

    await page.keyboard.press('ArrowLeft');
    assert.deepEqual(await names(tools, '#truth'), ['main']);
    assert.match(await text('#source [aria-current]'), /^ {2}main:/);
    assert.ok(!(await text('#codes')).includes('parse'), 'parse is not yet compiled');
    await page.keyboard.press('ArrowRight');
    assert.match(await text('#codes'), /parse/);
    await open('a.html', '#tick=10');
    await page.getByText('Tick 10 at 10 ms').waitFor();
    await page.keyboard.press('ArrowRight');
    assert.match(await text('#headline'), /^Tick 10 /);
  },

  async 'zooms and searches'(tools) {
    const { page, text, texts, rows } = tools;
    await showRun(tools, CALLS);
    const whole = await picture(page);
    await page.keyboard.press('+');
    assert.equal(await text('output'), '2×');
    const zoomed = await picture(page);
    assert.notEqual(zoomed, whole);
    await page.keyboard.press(']');
    assert.notEqual(await picture(page), zoomed);
    await page.keyboard.press('0');
    assert.equal(await picture(page), whole);

    await page.locator('#flame-1 [tabindex="0"]').focus();
    for (const key of ['ArrowDown', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    assert.deepEqual(await texts('#flames h3'), ['True: 8 ms', 'Sampled: 8 samples']);
    assert.match(await text('#headline'), /^Tick 1 /);
    await page.keyboard.press('Escape');
    await page.keyboard.type('/PARS');
    assert.deepEqual(await texts('#flames h3'), ['True: 10 ms; 80.0% found', 'Sampled: 10 samples; 80.0% found']);
    assert.deepEqual(await texts('.found span'), ['parse', 'parse']);
    // Of 10 samples at 80%, up to 4 hit with chance 0.6%, up to 5 with 3.3%, and all with 10.7%.
    assert.deepEqual(await rows('#shares'), [['parse', '8', '80.0%', '80.0%', '50.0% to 100.0%', '', 'within chance']]);
  },

  async 'tells bias from noise, and counts a recursion once'(tools) {
    const round = [{ call: 'early' }, { call: 'late', depth: 3 }];
    await showRun(tools, {
      functions: { early: [{ work: '500us' }], late: [{ work: '500us' }] },
      isolates: { app: [{ repeat: 100, do: round }] },
    });
    const expected = [['late', '100', '100.0%', '50.0%', '40.0% to 60.0%', '', '▲ too high for chance'],
      ['early', '0', '0.0%', '50.0%', '40.0% to 60.0%', '', '▼ too low for chance']];
    assert.deepEqual(await tools.rows('#shares'), expected);
    await tools.page.getByLabel('Count time').selectOption('with its callees');
    assert.deepEqual(await tools.rows('#shares'), expected);
  },

  async 'allows what the binomial allows, for few samples and for many'(tools) {
    const readings = async () => (await tools.rows('#shares')).map((row) => [row[0], row[1], row[4], row[6]]);
    const scenario = {
      functions: { rare: [{ work: '200us' }], usual: [{ work: '9.8ms' }] },
      isolates: { app: [{ call: 'rare' }, { call: 'usual' }] },
    };
    // Of 10 samples at 2%, none hits with chance 81.7%, and up to one with 98.4%.
    await showRun(tools, scenario);
    assert.deepEqual(await readings(), [['usual', '10', '90.0% to 100.0%', 'within chance'], ['rare', '0', '0.0% to 10.0%', 'within chance']]);
    // 2,000 samples at 50% have a deviation of 22.4, and 1.96 of those are 44 samples.
    scenario.functions.usual = scenario.functions.rare;
    await showRun(tools, scenario, 0, '--set', 'sampler.interval=200ns');
    assert.deepEqual((await readings()).map((row) => row[2]), ['47.8% to 52.2%', '47.8% to 52.2%']);
    await showRun(tools, { functions: { empty: [] }, isolates: { app: [{ signal: 'prologue' }, { call: 'empty' }, { work: '1ms' }] } });
    assert.deepEqual((await readings()).find(([name]) => name === 'empty').slice(2), ['0.0% to 0.0%', '▲ sampled, but took no time']);
  },

  async 'shows why a plain walk loses the caller in a prologue'(tools) {
    await showRun(tools, {
      functions: { main: [{ call: 'caller' }], caller: [{ signal: 'prologue' }, { call: 'leaf' }], leaf: [] },
      isolates: { app: [{ call: 'main' }] },
    }, 1, '--profiler', 'naive');
    assert.deepEqual(await tools.texts('#truth li:has(.wrong)'), ['caller✕ missed']);
    assert.deepEqual(await names(tools, '#sample'), ['leaf', 'main']);
    const words = await tools.rows('#words');
    assert.deepEqual([words[0][0], words[0][3]], ['sp →', 'return address into caller']);
    assert.equal(words.find(([pointer]) => pointer === 'fp →')[3], 'frame pointer saved by caller');
    assert.match(await tools.text('#walk li:first-child'), /it has no frame/);
    assert.ok((await tools.text('#walk li:nth-child(2)')).endsWith(words[0][2]));
    await tools.page.keyboard.press('n');
    assert.match(await tools.text('#walk li:first-child'), /half built/);
  },

  async 'names inlined functions, exit frames and moved code'(tools) {
    await showRun(tools, {
      functions: { outer: [{ call: 'inner' }], inner: [{ move: 'outer' }, { native: 'read', do: [{ work: '1ms' }] }] },
      isolates: { app: [{ optimize: 'outer', inline: ['inner'] }, { call: 'outer' }] },
    });
    assert.match(await tools.text('#walk li:nth-child(3)'), /^inner.*inlined in outer.*optimised code/);
    assert.match(await tools.text('#words'), /address of the native, in \(exit stub\).*exit_fp saved by \(entry stub\)/);
    const outer = (await tools.rows('#codes')).filter((row) => row[2] === 'outer (optimised)');
    assert.deepEqual(outer.map((row) => row[3]), ['3']);
  },

  async 'thins a long run, but keeps its wrong ticks and its counts'(tools) {
    await showRun(tools, {
      sampler: { interval: '10us' },
      functions: {
        main: [{ repeat: 50000, do: [{ call: 'leaf' }, { work: '10us' }] }, { signal: 'prologue' }, { call: 'leaf' }],
        leaf: [{ work: '10us' }],
      },
      isolates: { app: [{ call: 'main' }] },
    }, 1, '--profiler', 'naive');
    assert.match(await tools.text('#timeline .note'), /one tick in 16.*merges calls/);
    assert.match(await tools.text('#headline'), /^Tick 100,001 .*wrong/);
    await tools.page.keyboard.press('n');
    assert.match(await tools.text('#headline'), /^Tick 100,002 .*wrong/);
    assert.deepEqual((await tools.rows('#shares')).map((row) => row[1]), ['50,005', '50,000']);
    assert.ok(fs.statSync('a.html').size < 2e6);
  },

  async 'opens with no tick, with no profile, with two, and with a very deep stack'(tools) {
    await showRun(tools, { isolates: { app: [] } });
    assert.equal(await tools.text('#headline'), 'There was no tick.');
    await showRun(tools, { functions: { unused: [{ start: 'a' }] }, isolates: { app: [] } });
    assert.match(await tools.text('#flames'), /No profile was started/);
    await showRun(tools, { isolates: { app: [{ start: 'a' }, { work: '1ms' }, { start: 'b' }, { work: '2ms' }] } });
    await tools.page.getByLabel('Profile').selectOption('b');
    assert.equal(await tools.text('#flame-1 h3'), 'Sampled: 2 samples');
    await showRun(tools, { functions: { f: [{ work: '1ms' }] }, isolates: { app: [{ call: 'f', depth: 20000 }] } });
    assert.match(await tools.text('#truth'), /and 19,936 more/);
  },

  async 'keeps hostile names as text in every page'(tools) {
    const { page, profsim, open, text, texts } = tools;
    const scenario = { about: HOSTILE, functions: { [HOSTILE]: [{ work: '1ms' }] }, isolates: { [HOSTILE]: [{ call: HOSTILE }] } };
    await showRun(tools, scenario);
    assert.equal(await text('.about'), HOSTILE);
    assert.equal(await text('.lanes h3'), HOSTILE);
    assert.deepEqual(await names(tools, '#sample'), [HOSTILE]);
    assert.equal((await tools.rows('#shares'))[0][0], HOSTILE_PRINTED);
    assert.equal(await page.locator('img').count(), 0);

    const file = '<img src=x>"解析.yaml';
    fs.renameSync('a.yaml', file);
    profsim(1, 'check', file, '--html', 'pages');
    await open('pages/index.html');
    await page.getByRole('link', { name: file }).click();
    assert.equal(await text('h1'), file);
    assert.equal((await texts('#flame-1 span'))[2], HOSTILE.replace('\n', '\\n'));
    assert.equal(await page.locator('img').count(), 0);
  },

  async 'shows an imported log without the truth'({ profsim, open, text, texts, page }) {
    fs.writeFileSync('v8.log', ['code-creation,JS,9,0,0x1000,256,<b>parse</b> a.js:1:1,0x9000,~',
      'tick,0x1010,1000,0,0x0,0', 'tick,0x1020,2000,0,0x0,0', ''].join('\n'));
    profsim(0, 'import', 'v8.log', '-o', 'a.html');
    await open('a.html');
    assert.deepEqual(await texts('#flames h3'), ['Sampled: 2 samples']);
    await page.keyboard.press('ArrowRight');
    assert.match(await text('#headline'), /^Tick 2 /);
    assert.deepEqual(await texts('#sample li'), ['<b>parse</b>']);
    assert.equal(await page.locator('#truth, .gauge, .verdict').count(), 0);
  },

  async 'draws a failed check as a difference'({ profsim, open, text, texts, rows, page }) {
    // Deep enough for the golden to number its levels.
    const deep = CALLS.replace('{call: parse}', '{call: parse, depth: 50}');
    for (const file of ['a.yaml', 'b.yaml']) fs.writeFileSync(file, deep);
    profsim(0, 'check', '.', '--update');
    fs.writeFileSync('b.yaml', deep.replace('2ms', '1ms').replace('8ms', '11ms'));
    profsim(1, 'check', 'a.yaml', 'b.yaml', '--html', 'pages');
    await open('pages/index.html');
    assert.deepEqual((await rows('#results')).map((row) => row.slice(0, 2)), [['✕ failed', 'b.yaml'], ['✓ passed', 'a.yaml']]);
    await page.getByRole('link', { name: 'b.yaml' }).click();
    assert.match(await text('pre'), /to accept/);
    assert.deepEqual(await texts('#flames h3'), ['Golden: 10 samples', 'This run: 12 samples']);
    assert.deepEqual(await texts('#flame-1 button'), ['all', 'app', 'main−1', ...Array(49).fill('parse'), 'parse+3']);
  },

  async 'draws a hunt as lanes'({ profsim, open, text, texts }) {
    fs.writeFileSync('a.yaml', JSON.stringify({
      isolates: { app: [{ start: 'a' }, { work: '2.5ms' }, { stop: 'a' }, { work: '2.5ms' }] },
    }));
    const { stderr } = profsim(1, 'hunt', 'a.yaml', '--profiler', 'naive', '--runs', '500', '--html', 'a.html');
    await open('a.html');
    assert.ok((await texts('#story th')).includes('app'));
    assert.equal((await texts('#story .deviation')).length, stderr.match(/^>/gm).length);
    assert.match(await text('pre'), /--replay/);
    profsim(0, 'hunt', 'a.yaml', '--runs', '5', '--html', 'a.html');
    await open('a.html');
    assert.deepEqual(await texts('#story, #failure'), []);
  },
});

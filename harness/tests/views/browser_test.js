// Drives the pages as a reader would. Every expected value is worked out from its scenario.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { PHONE, overflow, runTests } = require('./browser.js');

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
    assert.match(await pointAt(tools.page, 0.4, 80), /^square \(inlined\): on the stack from 1 ms to 4 ms$/);
    assert.match(await pointAt(tools.page, 0.75, 80), /^square: on the stack from 4 ms to 6 ms$/);
  },

  async 'marks a signal that waits, and the violation that ends the run'(tools) {
    const { page } = tools;
    // The run ends at 1.5 ms.
    await showLesson(tools, '11-racing-stop', 1);
    assert.equal(await pointAt(page, 0.5, 56), '(program): on the stack from 0 ns to 1.5 ms');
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
    assert.match(await pointAt(tools.page, 0.25, 56, 0), /^\(program\): .* to 2 ms$/);
    assert.match(await pointAt(tools.page, 0.25, 56, 1), /^\(program\): .* to 4 ms$/);
    assert.doesNotMatch((await tools.texts('#timeline .key')).join(), /signal|merged|violation/);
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
    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    assert.deepEqual(await texts('#flames h3'), ['True: 8 ms', 'Sampled: 8 samples']);
    assert.match(await text('#headline'), /^Tick 1 /);
    await page.keyboard.press('Escape');
    await page.keyboard.type('/ PARS ');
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
    assert.deepEqual(await readings(), [['usual', '10', '90.0% to 100.0%', 'within chance'], ['rare', '0', '0.0% to 10.0%', 'never sampled: too few ticks to tell']]);
    // 2,000 samples at 50% have a deviation of 22.4, and 1.96 of those are 44 samples.
    scenario.functions.usual = scenario.functions.rare;
    await showRun(tools, scenario, 0, '--set', 'sampler.interval=200ns');
    assert.deepEqual((await readings()).map((row) => row[2]), ['47.8% to 52.2%', '47.8% to 52.2%']);
    await showRun(tools, { functions: { empty: [] }, isolates: { app: [{ signal: 'prologue' }, { call: 'empty' }, { work: '1ms' }] } });
    assert.deepEqual((await readings()).map((row) => row.slice(2)), Array(2).fill(['', 'as many samples as ticks']), 'placed ticks are not random');
    await showLesson(tools, '06-safepoints', 0);
    assert.deepEqual((await readings()).find(([name]) => name === 'note').slice(2), ['0.0% to 0.0%', '▲ sampled, but took no time']);
  },

  async 'takes the truth from the ticks where no time passes'(tools) {
    await showLesson(tools, '07-prologue', 1);
    assert.deepEqual(await tools.texts('#flame-2 button'), ['all100.0%', 'main100.0%', 'parse100.0%', 'next100.0%']);
    assert.deepEqual(await tools.rows('#shares'), [['next', '4', '100.0%', '100.0%', '', '', '✕ without its true callers in 2 samples']]);
    await showLesson(tools, '07-prologue', 0, '--profiler', 'core');
    assert.deepEqual(await tools.texts('.outside, .alert'), []);
  },

  async 'puts no wrong, lost or unseen sample down to chance'(tools) {
    const reading = async (name) => (await tools.rows('#shares')).find((row) => row[0] === name)[6].split('\n')[0];
    await showLesson(tools, '09-stale-addresses', 1);
    assert.equal(await reading('setup'), '▼ missing from 2 ticks that fell in it');
    assert.equal(await reading('serve'), '▲ blamed for 2 ticks that fell elsewhere');
    await showLesson(tools, '10-full-ring', 0);
    assert.equal(await reading('second'), '▼ missing from 6 ticks that fell in it');
    assert.equal(await reading('(lost)'), 'ticks that gave no stack');
    assert.equal(await tools.text('#flame-1 h3'), 'Sampled or lost: 15 samples');
    await showLesson(tools, '08-inlining', 0);
    assert.equal(await reading('square'), '▼ missing from 3 ticks that fell in it');
    await showRun(tools, { isolates: { app: [{ start: 'a', interval: '2ms' }, { work: '8ms' }] } });
    assert.equal(await reading('(program)'), 'within chance', 'every second tick is all that was asked for');
  },

  async 'says how the ticks came, and marks signals that merged'(tools) {
    await showLesson(tools, '05-coarse-timer', 0);
    assert.match(await tools.text('#verdicts'), /interval 1 ms of CPU time, but ticks came 4 ms apart/);
    assert.equal(await pointAt(tools.page, 0.402, 10), '8 ms: merged 4 signals into one');
    await showRun(tools, CALLS);
    assert.match(await tools.text('#verdicts'), /a tick every 1 ms ·/);
  },

  async 'keeps the chosen tick in the address, and says when there is no such tick'(tools) {
    const { page, open, text } = tools;
    await showRun(tools, CALLS);
    for (let i = 0; i < 2; i++) await page.keyboard.press('ArrowRight');
    await page.getByRole('link', { name: 'Shares' }).click();
    await page.reload();
    assert.match(await text('#headline'), /^Tick 3 /);
    for (const [tick, notice] of [['99', 'There is no tick 99. This is the last one.'], ['0', 'There is no tick 0. This is the next one.'], ['x', 'not a number']]) {
      await open('a.html', `#tick=${tick}`);
      await page.getByRole('status').getByText(notice).waitFor();
    }
    await page.keyboard.press('ArrowRight');
    assert.deepEqual(await tools.texts('#tick [role=status] p'), []);
  },

  async 'searches within the zoom, and draws no frame that has nothing'(tools) {
    const { page, texts } = tools;
    const focused = () => page.locator(':focus span').textContent();
    await showLesson(tools, '03-lockstep', 0);
    await page.locator('#flame-0 [tabindex="0"]').focus();
    for (const [key, name] of [['Down', 'frame'], ['Down', 'physics'], ['Left', 'draw'], ['Down', 'draw'], ['Left', 'draw'], ['Right', 'physics'], ['Up', 'frame']]) {
      await page.keyboard.press(`Arrow${key}`);
      assert.equal(await focused(), name);
    }
    await page.getByRole('searchbox').fill('draw ');
    assert.deepEqual(await texts('#flames h3'), ['True: 100 ms; 10.0% found', 'Sampled: 100 samples; 100.0% found']);
    await page.locator('#flame-0').getByText('physics').click();
    assert.deepEqual(await texts('#flames h3'), ['True: 90 ms; 0.0% found', 'Sampled: 0 samples']);
    assert.deepEqual(await texts('#flame-1 button'), []);
  },

  async 'brings the chosen tick into view, and says whose profile is shown'(tools) {
    const { page, text } = tools;
    const isolates = Object.fromEntries([...'abcdefgh'].map((name) => [name, [{ call: 'f', depth: 4 }]]));
    await showRun(tools, { functions: { f: [{ work: '1ms' }] }, isolates });
    for (const key of [...Array(7).fill('ArrowRight'), ...Array(7).fill('ArrowLeft')]) {
      await page.keyboard.press(key);
      const name = /on (\w)/.exec(await text('#headline b'))[1];
      const [lane, box] = [await page.getByLabel(`ticks of ${name}`).boundingBox(), await page.locator('.lanes').boundingBox()];
      assert.ok(lane.y >= box.y && lane.y + lane.height <= box.y + box.height + 1, name);
    }
    await page.getByLabel('Profile').selectOption('f');
    await page.reload();
    assert.deepEqual(await tools.texts(':is(#flames, #shares) .legend b'), Array(2).fill('Profile “f” of isolate “f”. '));
  },

  async 'draws the innermost frames of a deep stack'(tools) {
    const functions = { main: [{ call: 'loader', depth: 40 }], loader: [{ call: 'hot' }], hot: [{ work: '2ms' }] };
    await showRun(tools, { functions, isolates: { app: [{ call: 'main' }] } });
    const rows = [];
    for (let row = 0; row < 13; row++) rows.push((await pointAt(tools.page, 0.5, 56 + 24 * row)).split(':')[0]);
    assert.deepEqual(rows, ['main', 'loader', '(30 more frames)', ...Array(9).fill('loader'), 'hot']);
  },

  async 'keeps functions of one name apart'({ profsim, open, page, texts, rows }) {
    const codes = ['run /srv/reader.js:4:1', 'run /srv/writer.js:9:1', 'sum /srv/sum.js:1:18'];
    fs.writeFileSync('v8.log', [...codes.map((code, i) => `code-creation,JS,9,0,0x${i + 1}000,256,${code},0x9${i}00,~`),
      ...[1, 1, 2, 2, 3, 3, 3].map((code, i) => `tick,0x${code}010,${i + 1}000,0,0x0,0`), ''].join('\n'));
    profsim(0, 'import', 'v8.log', '-o', 'a.html');
    await open('a.html', '#tick=3');
    assert.deepEqual((await rows('#shares')).map((row) => row.slice(0, 2)), [['sum/srv/sum.js:1:18', '3'], ['run/srv/reader.js:4', '2'], ['run/srv/writer.js:9', '2']]);
    assert.deepEqual(await texts('#flames .where'), ['reader.js:4', 'writer.js:9', 'sum.js:1:18']);
    assert.deepEqual(await texts('#sample .where'), ['writer.js:9']);
    assert.equal(await pointAt(page, 0.42, 56), 'run /srv/writer.js:9: in the samples from 2 ms to 4 ms');
    await page.getByRole('searchbox').fill('run writer');
    assert.deepEqual(await texts('#flames h3'), ['Sampled: 7 samples; 28.6% found']);
  },

  async 'gives each call of a run its own file'(tools) {
    await showRun(tools, {
      functions: {
        a: { name: 'run', script: 'physics.js', line: 4, body: [{ work: '1500us' }] },
        b: { name: 'run', script: 'draw.js', line: 9, body: [{ work: '1500us' }] },
      },
      isolates: { app: [{ call: 'a' }, { call: 'b' }] },
    });
    for (const [tick, share, where] of [[1, 0.25, 'physics.js:4'], [2, 0.75, 'draw.js:9']]) {
      await tools.open('a.html', `#tick=${tick}`);
      await tools.page.reload();
      assert.deepEqual(await tools.texts('#truth .where, #walk .where'), [where, where]);
      assert.match(await pointAt(tools.page, share, 56), new RegExp(`^run ${where}`));
    }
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
    await showLesson(tools, '12-interpreter', 1);
    assert.match(await tools.text('#walk li:nth-child(2)'), /^main.*bytecode at 0x/);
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
    assert.match(await pointAt(tools.page, 0.5, 56), /^main: seen near [\d.]+ ms; calls are merged, so their lengths are not known$/);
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
    assert.deepEqual(await texts('#sample li'), ['<b>parse</b>a.js:1']);
    assert.equal(await page.locator('#truth, .gauge, .verdict').count(), 0);
    fs.writeFileSync('a.folded', 'main;parse 3\n');
    profsim(0, 'import', 'v8.log', '-o', 'a.pprof');
    fs.writeFileSync('a.cpuprofile', JSON.stringify({ samples: [2, 2], timeDeltas: [0, 0],
      nodes: [{ id: 1, callFrame: { functionName: '(root)' }, children: [2] }, { id: 2, callFrame: { functionName: 'f' } }] }));
    for (const file of ['a.folded', 'a.pprof', 'a.cpuprofile']) {
      profsim(0, 'import', file, '-o', `${file}.html`);
      await open(`${file}.html`, '#tick=1');
      assert.deepEqual(await texts('h2'), ['Flame graph', 'Functions'], `${file} has no times`);
      assert.doesNotMatch(await page.locator('body').innerText(), /No time passes|no tick|imported log/);
    }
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
    assert.match((await texts('.removed')).join(''), /^-.*"main" self 2 /m);
    assert.match((await texts('.added')).join(''), /^\+.*"main" self 1 /m);
    const colours = await page.locator('pre, .added, .removed').evaluateAll((all) => all.map((each) => globalThis.getComputedStyle(each).color));
    assert.equal(new Set(colours).size, 3);
    assert.deepEqual(await texts('#flames h3'), ['Golden: 10 samples', 'This run: 12 samples']);
    assert.deepEqual(await texts('#flame-1 button'), ['all', 'app', 'main−1', ...Array(49).fill('parse'), 'parse+3']);
  },

  async 'draws a hunt as lanes'({ page, profsim, open, text, texts }) {
    fs.writeFileSync('a.yaml', JSON.stringify({
      isolates: { app: [{ start: 'a' }, { work: '2.5ms' }, { stop: 'a' }, { work: '2.5ms' }] },
    }));
    const { stderr } = profsim(1, 'hunt', 'a.yaml', '--profiler', 'naive', '--runs', '500', '--html', 'a.html');
    await open('a.html');
    assert.ok((await texts('#story th')).includes('app'));
    assert.equal((await texts('#story .deviation')).length, stderr.match(/^>/gm).length);
    assert.match(await text('pre'), /--replay/);
    assert.match(await text('#story .violation'), /✕ violation: /);
    assert.ok(fs.existsSync(await text('#saved code')));
    const cutOff = () => Promise.all(['html', 'pre', '#story .scroll'].map((selector) => overflow(page, selector)));
    assert.deepEqual(await cutOff(), [0, 0, 0]);
    await page.setViewportSize(PHONE);
    assert.ok((await page.locator('.crowded .violation div').boundingBox()).width > PHONE.width / 2);
    assert.deepEqual(await cutOff(), [0, 0, 0]);
    profsim(0, 'hunt', 'a.yaml', '--runs', '5', '--html', 'a.html');
    await open('a.html');
    assert.deepEqual(await texts('#story, #failure, #saved'), []);
  },
});

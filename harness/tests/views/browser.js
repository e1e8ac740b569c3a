// Opens the command's pages in headless Chromium. Any console error or request for another
// resource fails the test. Without Chromium or playwright-core, the whole program is skipped.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const SKIPPED = 77;
const DESKTOP = { width: 1280, height: 900 };
const PHONE = { width: 390, height: 800 };
const project = path.resolve(__dirname, '../../..');

function skip(what) {
  console.log(`skipped: no ${what}`);
  process.exit(SKIPPED);
}

function launch() {
  const executablePath = process.env.PATH.split(path.delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => path.resolve(folder, name)))
    .find((file) => fs.existsSync(file));
  const driver = path.join(project, '.ci/node_modules/playwright-core');
  if (!executablePath) skip('chromium');
  if (!fs.existsSync(driver)) skip('playwright-core; run npm ci --prefix .ci');
  const env = { ...process.env, MALLOC_PERTURB_: undefined };
  return require(driver).chromium.launch({ executablePath, env, args: ['--disable-gpu', '--disable-quic'] });
}

/** Runs each test in an empty folder of its own. The command's path is the program's argument. */
async function runTests(tests) {
  const command = path.resolve(process.argv[2]);
  const browser = await launch();
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'profsim-page-'));
  const page = await browser.newPage();
  const faults = [];
  page.on('console', (message) => faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => request.isNavigationRequest() || faults.push(request.url()));

  const tools = {
    page,
    command,
    profsim(status, ...words) {
      const result = spawnSync(command, words, { encoding: 'utf8', maxBuffer: Infinity });
      assert.equal(result.status, status, result.stderr);
      return result;
    },
    open: (file, hash = '') => page.goto(pathToFileURL(path.resolve(file)).href + hash),
    text: (selector) => page.locator(selector).textContent(),
    texts: (selector) => page.locator(selector).allTextContents(),
    rows: (selector) => page.locator(`${selector} tbody tr`)
      .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))),
  };
  for (const [name, test] of Object.entries(tests)) {
    process.chdir(fs.mkdtempSync(path.join(scratch, 'test-')));
    faults.length = 0;
    await page.goto('about:blank');
    await page.setViewportSize(DESKTOP);
    try {
      await test(tools);
      assert.deepEqual(faults, []);
      console.log(`ok ${name}`);
    } catch (error) {
      console.log(`FAILED ${name}`, faults, error);
      process.exitCode = 1;
    }
  }
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
}

/** How many pixels of the page, or of the element, are cut off at the side. */
const overflow = (page, selector = 'html') => page.locator(selector).evaluate((box) => box.scrollWidth - box.clientWidth);

module.exports = { PHONE, launch, overflow, project, runTests, skip };

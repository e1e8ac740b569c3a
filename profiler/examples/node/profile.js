// Profiles a program and its workers, and writes PREFIX.PID.THREAD.cpuprofile and .pb.gz for each:
//
//   node --interpreted-frames-native-stack --no-short-builtin-calls -r ./profile.js app.js
//
// PROFILE_PREFIX (default "node"), PROFILE_INTERVAL_US (default 1000) and PROFILE_NATIVE=1, which
// shows C++ too, come from the environment.
'use strict';
const path = require('node:path');

/**
 * @type {{
 *   thread: number,
 *   start(path: string, intervalUs: number, showNatives: boolean): void,
 *   stop(): void,
 * }}
 */
const addon = require(path.join(__dirname, 'addon.node'));

/** @param {string} message */
function refuse(message) {
  console.error(`profile.js: ${message}`);
  process.exit(2);
}

// Without the first, interpreted functions all look alike. Without the second, builtins run at
// addresses that no event tells of.
for (const flag of ['--interpreted-frames-native-stack', '--no-short-builtin-calls']) {
  if (addon.thread === 0 && !process.execArgv.includes(flag)) refuse(`start node with ${flag}`);
}

const { PROFILE_PREFIX = 'node', PROFILE_INTERVAL_US = '1000', PROFILE_NATIVE } = process.env;
if (!/^[1-9]\d{1,8}$/.test(PROFILE_INTERVAL_US)) {
  refuse(`PROFILE_INTERVAL_US takes a number from 10 to 999999999, not '${PROFILE_INTERVAL_US}'`);
}

addon.start(path.resolve(`${PROFILE_PREFIX}.${process.pid}.${addon.thread}`),
  Number(PROFILE_INTERVAL_US), PROFILE_NATIVE === '1');
process.on('exit', addon.stop);

test('compare', bash, args: [files('compare_test.sh'), profsim_exe], suite: 'cli', timeout: 120)

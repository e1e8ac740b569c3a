test('mutate', bash, args: files('mutate_test.sh', 'mutate.awk'), suite: 'cli')

# What the JavaScript runners have in common.
manifests: [package.json]
tests:
  - path: '(?:(?:^|/)(?:tests?|specs?|__tests__)/.*|[._-](?:test|spec)|(?:^|/)tests?(?:[._-][^/]*)?)\.[cm]?[jt]sx?$'
    holds: '(?:^|[\n;{>)]) *\t*(?:await )?(?:test|it|describe|suite|specify)(?:\.\w+)*[(`]|[''"]node:test[''"]'
lint:
  - { run: npm run lint, text: '"lint"\s*:\s*"' }
  - { run: npm run typecheck, text: '"typecheck"\s*:\s*"' }
  - { run: npm run type-check, text: '"type-check"\s*:\s*"' }
build:
  - { run: npm run build, text: '"build"\s*:\s*"' }

name: thumbnailer
replicas: 1
volume:
  mount: /data
  kind: local-ssd
  backup: nightly

# Not part of the kustomization. Chasqui refuses to start while either value is empty. Keep a filled copy out of Git.
apiVersion: v1
kind: Secret
metadata:
  name: chasqui
stringData:
  DATABASE_URL: ""
  # Make it with `openssl rand -hex 32`, and keep it with your backups.
  CHASQUI_SECRET_KEY: ""

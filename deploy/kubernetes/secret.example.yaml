# Not part of the kustomization. Chasqui refuses to start while either value is empty. Keep a filled copy out of Git.
apiVersion: v1
kind: Secret
metadata:
  name: chasqui
stringData:
  DATABASE_URL: ""
  # Make it with `openssl rand -hex 32`, and keep it with your backups.
  CHASQUI_SECRET_KEY: ""
  # For mail, set both. See docs/mail.md.
  # CHASQUI_SMTP_URL: smtp://user:password@mail.example.com:587
  # CHASQUI_MAIL_FROM: Acme <webhooks@example.com>

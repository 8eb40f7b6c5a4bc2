# Create the Secret first, and name your image below. See docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - web.yaml
  - worker.yaml

images:
  - name: chasqui
    newName: registry.example.com/chasqui
    newTag: 0.1.0

# Any setting of docs/settings.md that is no secret. A change rolls the pods.
configMapGenerator:
  - name: chasqui
    literals:
      - CHASQUI_PUBLIC_URL=https://webhooks.example.com

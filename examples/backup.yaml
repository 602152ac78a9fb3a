# A Job that needs the claim "data".
apiVersion: batch/v1
kind: Job
metadata:
  name: backup
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: backup, image: backup}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]

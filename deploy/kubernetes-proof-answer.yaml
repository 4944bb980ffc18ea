# Apply this when the Job of kubernetes-proof.yaml has ended. Its log is the length and the moves.
apiVersion: batch/v1
kind: Job
metadata:
  name: tilepath-proof-answer
spec:
  template:
    spec:
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
      containers:
        - name: answer
          image: tilepath
          args: [prove, --dir=/proof, --moves]
          volumeMounts:
            - name: proof
              mountPath: /proof
      volumes:
        - name: proof
          persistentVolumeClaim:
            claimName: tilepath-proof

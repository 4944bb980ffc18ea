# Proves one board in 8 parts. Set the image (built from deploy/Dockerfile), the board and the storage class.
# docs/proofs.md shows how to read the answer.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tilepath-proof
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: tilepath-proof
spec:
  completionMode: Indexed
  # The same number as in --part below.
  completions: 8
  parallelism: 8
  backoffLimit: 24
  # An evicted pod has saved its work, so its replacement is no retry. Bad input would only fail again.
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
      - action: FailJob
        onExitCodes:
          operator: In
          values: [2]
  template:
    spec:
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
      containers:
        - name: part
          image: tilepath
          # Every pod that finds no plan makes one, and all of them take the first that was written.
          args:
            - prove
            - "14 5 9 2 18/8 23 19 12 17/15 0 10 20 4/6 11 21 1 7/24 3 16 22 13"
            - blank-first
            - --dir=/proof
            - --part=$(PART)/8
            - --threads=2
          env:
            - name: PART
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
          resources:
            requests:
              cpu: 2
              memory: 2Gi
          volumeMounts:
            - name: proof
              mountPath: /proof
      volumes:
        - name: proof
          persistentVolumeClaim:
            claimName: tilepath-proof

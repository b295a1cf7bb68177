#!/bin/bash
# A Slurm job array with one task for each case: sbatch --gpus=1 sweep.sbatch [OPTIONS OF RUN]
#SBATCH --job-name=kernelscope
#SBATCH --array=0-4
#SBATCH --time=15

cases=(square reduce scan compact histogram)
name=${cases[SLURM_ARRAY_TASK_ID]}
# With --resume, a requeued task continues where it stopped.
exec kernelscope-cli run --case "$name" --csv "$name.csv" --resume "$@"

#!/bin/bash
#SBATCH -J melt -N 2 --ntasks-per-node=4 --gpus=1
#SBATCH --mem=2G --time=1-00:10:00 -o slurm-%j.out
#PBS -l select=2:ncpus=4:mem=2gb,walltime=00:10:00
set -e; module load gcc/12.2 openmpi
N=${SLURM_NTASKS:-8}; export OMP_NUM_THREADS=$((N / 2))
ulimit -s 8192
#SBATCH --mem-per-cpu=4G
conda activate "$HOME/env"
cat <<EOF >note
$(date)
EOF
for i in 1 2; do java -Xmx4g -jar a.jar & done
mpirun -np 16 lmp -in melt.in \
  2>&1 | tee out || true
srun -n "$N" python train.py

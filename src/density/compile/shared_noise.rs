//! Common subexpressions across programs: one reuses the 2D noise and landform samples that another took at the same columns.

use super::program::{Instruction, Opcode, Program, SharedNoise};
use crate::density::graph::ops::Op;

impl Program {
    /// For each 2D noise or landform that both programs sample, makes `producer` store its samples and this program
    /// load them. What only computed their inputs is no longer run.
    ///
    /// The caller must copy `Evaluator::shared_noises` from the producer's evaluator to this program's. Both programs
    /// must be compiled for the same stride. A producer may serve several programs.
    pub fn share_noises(&mut self, producer: &mut Self) {
        let is_sample = |instruction: &Instruction| {
            matches!(instruction.opcode, Opcode::Op(Op::Noise(_) | Op::Stack(_)) | Opcode::Output(_))
                && !instruction.class.is_f64
        };
        let sampled = producer.instructions[..producer.row_start].iter_mut().filter(|sample| is_sample(sample));
        let mut by_digest: foldhash::HashMap<_, _> = sampled.map(|sample| (sample.digest, sample)).collect();
        let mut is_live = vec![false; self.instructions.len()];
        for &output in &self.outputs {
            is_live[output] = true;
        }
        for (index, wanted) in self.instructions.iter_mut().enumerate().rev() {
            if !is_live[index] {
                wanted.is_dead = true;
            } else if is_sample(wanted)
                && let Some(source) = by_digest.remove(&wanted.digest)
            {
                let (SharedNoise::Store(slot) | SharedNoise::Load(slot)) =
                    *source.shared_noise.get_or_insert_with(|| {
                        producer.shared_noises += 1;
                        SharedNoise::Store(producer.shared_noises - 1)
                    });
                wanted.shared_noise = Some(SharedNoise::Load(slot));
            } else {
                for &operand in &wanted.operands {
                    is_live[operand] = true;
                }
            }
        }
        self.shared_noises = producer.shared_noises;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use fearless_simd::Level;

    use crate::density::tests::lowered;
    use crate::density::{Evaluator, Interpolation, Program};
    use crate::lanes::Lanes;

    #[test]
    fn only_the_same_noise_at_the_same_place_is_shared() {
        let [mut producer, alone] =
            ["land(x, z) + fine(x, z) * land(x, y, z)", "land(x, z) * fine(z, x)"].map(|text| {
                let (graph, node) = lowered(text).unwrap();
                Program::compile(&graph, &[node], Interpolation::PassThrough, 8)
            });
        let mut consumer = alone.clone();
        consumer.share_noises(&mut producer);
        let [mut producer, mut consumer, mut alone] = [producer, consumer, alone].map(|program| {
            let mut evaluator = Evaluator::new(Level::new());
            evaluator.load(&Arc::new(program));
            evaluator
        });
        let x = Lanes::from_fn(|lane| lane as f64 * 8.0);
        let z = Lanes::splat(12.0);
        producer.set_columns(&x, &z);
        assert_eq!(producer.shared_noises.len(), 1);
        consumer.shared_noises = producer.shared_noises;
        consumer.run_flat(&x, &z);
        alone.run_flat(&x, &z);
        assert_eq!(consumer.output(0, 0), alone.output(0, 0));
    }
}

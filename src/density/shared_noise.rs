//! Lets one program reuse the noises that another has sampled at the same columns.

use super::op::Op;
use super::program::{Instruction, Program, Step};

/// What an instruction does with an entry of [`Evaluator::shared_noises`](super::Evaluator::shared_noises).
#[derive(Clone, Copy, Debug)]
pub(super) enum SharedNoise {
    /// Leaves its result there too.
    Lends(usize),
    /// Takes its result from there.
    Borrows(usize),
}

impl Program {
    /// From now on it takes each flat noise that `lender` samples too from [`Evaluator::shared_noises`](super::Evaluator::shared_noises),
    /// where the caller must put what the lender left in its own. Both must be compiled for one stride.
    pub fn share_noises(&mut self, lender: &mut Self) {
        let is_noise =
            |instruction: &&mut Instruction| matches!(instruction.step, Step::Op(Op::Noise(_) | Op::Stack(_)));
        let offers = lender.instructions[..lender.first_tall].iter_mut().filter(is_noise);
        let mut offers: foldhash::HashMap<_, _> = offers.map(|offer| (offer.digest, offer)).collect();
        for wanted in self.instructions[..self.first_tall].iter_mut().filter(is_noise) {
            if let Some(offer) = offers.remove(&wanted.digest) {
                (offer.loan, wanted.loan) =
                    (Some(SharedNoise::Lends(self.shared_noises)), Some(SharedNoise::Borrows(self.shared_noises)));
                self.shared_noises += 1;
            }
        }
        lender.shared_noises = self.shared_noises;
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
    fn only_the_same_noise_at_the_same_place_is_borrowed() {
        let [mut lender, alone] = ["land(x, z) + fine(x, z) * land(x, y, z)", "land(x, z) * fine(z, x)"].map(|text| {
            let (graph, node) = lowered(text).unwrap();
            Program::compile(&graph, &[node], Interpolation::PassThrough, 8)
        });
        let mut borrower = alone.clone();
        borrower.share_noises(&mut lender);
        let [mut lender, mut borrower, mut alone] = [lender, borrower, alone].map(|program| {
            let mut evaluator = Evaluator::new(Level::new());
            evaluator.load(&Arc::new(program));
            evaluator
        });
        let (x, z) = (Lanes::from_fn(|lane| lane as f64 * 8.0), Lanes::splat(12.0));
        lender.set_columns(&x, &z);
        assert_eq!(lender.shared_noises.len(), 1);
        borrower.shared_noises = lender.shared_noises;
        borrower.run_flat(&x, &z);
        alone.run_flat(&x, &z);
        assert_eq!(borrower.output(0, 0), alone.output(0, 0));
    }
}

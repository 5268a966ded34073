//! Finding the stretches of a text in which some sign keeps showing.
//!
//! One odd sentence proves nothing, and ten in a row do. So each place gives evidence, for or
//! against, and a stretch is marked only if its evidence together is worth more than a set price.

/// For each place, whether it is in a marked stretch. The stretches are those that leave the most
/// evidence once each has paid `price`.
pub fn marked(evidence: &[f32], price: f32) -> Vec<bool> {
    // How much better it is to be inside a stretch after each place than outside one.
    let mut leads = Vec::with_capacity(evidence.len());
    let mut lead = -price;
    for value in evidence {
        lead = lead.clamp(-price, 0.0) + value;
        leads.push(lead);
    }
    let mut marks = vec![false; evidence.len()];
    let mut is_inside = false;
    for (mark, &lead) in marks.iter_mut().zip(&leads).rev() {
        is_inside = lead > 0.0 || (is_inside && lead > -price);
        *mark = is_inside;
    }
    marks
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(evidence: &[f32]) -> String {
        let marks = marked(evidence, 2.5).into_iter();
        marks.map(|mark| if mark { '#' } else { '.' }).collect()
    }

    #[test]
    fn a_stretch_must_pay_its_price_and_then_bridges_small_gaps() {
        assert_eq!(shown(&[-1.0, 1.0, 1.0, -1.0]), "....");
        assert_eq!(shown(&[0.0, 1.0, 1.0, 1.0, -1.0]), ".###.");
        assert_eq!(shown(&[2.0, -1.0, 2.0, -3.0, 2.0]), "###..");
        assert_eq!(shown(&[3.0, -3.0, 3.0]), "#.#");
        assert_eq!(shown(&[]), "");
    }
}

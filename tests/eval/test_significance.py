import numpy as np
import pytest
from scipy import stats

from xmlsift.eval.settings import PairedTest
from xmlsift.eval.significance import holm, p_value


@pytest.mark.parametrize("count", [7, 12, 15])
def test_p_values_agree_with_scipy(count):
    sample = np.random.default_rng(count).normal(0.4, 1, count)
    exact = stats.permutation_test([sample], np.sum, permutation_type="samples", n_resamples=np.inf).pvalue
    assert p_value(sample, PairedTest.T) == pytest.approx(stats.ttest_1samp(sample, 0).pvalue)
    assert p_value(sample, PairedTest.WILCOXON) == pytest.approx(stats.wilcoxon(sample).pvalue)
    assert p_value(sample, PairedTest.RANDOMISATION) == pytest.approx(exact, abs=1e-12 if count < 14 else 0.02)


@pytest.mark.parametrize("test", PairedTest)
@pytest.mark.parametrize("sample", [[], [0.3], [0, 0, 0]])
def test_no_evidence_is_not_significant(test, sample):
    assert p_value(np.array(sample), test) == 1


def test_holm_scales_each_p_value_by_the_hypotheses_left_and_keeps_their_order():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]

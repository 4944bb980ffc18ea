use super::*;
use crate::puzzle::{Layout, Metric, Random, Shape};

fn build(width: usize, height: usize, threads: usize) -> TableSet {
    let id = TableId::new(Layout { shape: Shape::new(width, height).unwrap(), blank_home: 0 }, Tier::Small);
    TableSet::build(id.unwrap(), &Cores::new(threads), &|_| {}).unwrap()
}

fn multi_tile(width: usize, height: usize) -> TableSet {
    let layout = Layout { shape: Shape::new(width, height).unwrap(), blank_home: 0 };
    TableSet::build(
        TableId::in_metric(layout, Tier::Small, Metric::MultiTile).unwrap(),
        &Cores::new(2),
        &|_| {},
    )
    .unwrap()
}

fn open(bytes: &[u8]) -> Result<TableSet, FormatError> {
    let mut image = Pages::zeroed(bytes.len()).unwrap();
    image.copy_from_slice(bytes);
    TableSet::from_image(image)
}

#[test]
fn an_exact_table_counts_the_boards_at_each_distance() {
    assert_eq!(build(2, 2, 1).histogram().unwrap(), [1, 2, 2, 2, 2, 2, 1]);
    for (width, height, diameter, boards) in
        [(2, 3, 21, 360), (2, 4, 36, 20_160), (3, 3, 31, 181_440), (2, 5, 55, 1_814_400)]
    {
        let counts = build(width, height, 2).histogram().unwrap();
        assert_eq!((counts.len() - 1, counts.iter().sum::<u64>()), (diameter, boards));
    }
}

/// The published counts, from Tarakanov's complete searches.
#[test]
fn an_exact_multi_tile_table_does_too() {
    let counts = multi_tile(3, 3).histogram().unwrap();
    assert_eq!((&counts[..8], &counts[22..]), (&[1, 4, 8, 16, 32, 64, 127, 244][..], &[589, 41, 1][..]));
}

/// A change here needs a new format version.
#[test]
fn multi_tile_tables_keep_the_bytes_of_format_3() {
    let id = TableId::in_metric(
        Layout { shape: Shape::new(3, 4).unwrap(), blank_home: 1 },
        Tier::Small,
        Metric::MultiTile,
    );
    let mut mergings = [[0; TableId::MAX_CELLS]; MAX_PROJECTIONS];
    mergings[0][..12].copy_from_slice(&[0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3]);
    mergings[1][..12].copy_from_slice(&[0, 1, 2, 1, 1, 2, 1, 1, 2, 1, 1, 2]);
    let contents = (Contents::Projections(spec::Mergings(mergings)), Vec::new());
    let tables = TableSet::build_as(id.unwrap(), contents, 6, &Cores::new(1), &|_| {}).unwrap();
    let distances = &tables.image()[32..tables.projections()[1].bytes.end];
    assert_eq!(
        (&tables.image()[16..26], xxhash_rust::xxh3::xxh3_64(distances)),
        (&[3, 0, 0, 0, 3, 4, 1, 0, 4, 1][..], 14_499_425_047_946_199_038)
    );
    assert_eq!(open(tables.image()).unwrap().header(), tables.header());
}

#[test]
fn every_set_that_can_be_built_can_be_read() {
    let shapes = (2..=5)
        .flat_map(|width| (width..=25 / width).filter_map(move |height| Shape::new(width, height).ok()));
    for id in shapes.flat_map(|shape| {
        Metric::ALL.into_iter().flat_map(move |metric| TableId::all_in_metric(shape, metric))
    }) {
        let ((contents, keys), mut image) = (id.contents(), [0; 4096]);
        let header = Header { id, contents, pruning_states: 5 };
        header.seal(&keys, &mut image);
        assert_eq!(header.read_keys(&image).as_ref(), Ok(&keys), "{id}");
        assert!(header.sections(&keys).pruning.end < 4_000_000_000, "{id}");
        assert_eq!(Header::read(&image), Ok(header));
    }
}

#[test]
fn threads_build_the_same_bytes() {
    assert!(build(3, 5, 1).image() == build(3, 5, 3).image());
}

/// Real catalogs are too large to commit. Searches test that built ones are read rightly, so while these bytes stay
/// the same, stored ones are too. A change here needs a new format version.
#[test]
fn catalogs_keep_the_bytes_of_format_2() {
    let hash = |width, height, has_slopes| {
        let keys =
            [(0b0000_0110_0110, 0), (0b0111_0000_0000, 1)].map(|(tiles, blank)| PatternKey { tiles, blank });
        let tables = TableSet::catalog_of(Shape::new(width, height).unwrap(), keys.into(), has_slopes);
        let distances_end = tables.image().len() - tables.pruning().states() * Pruning::STATE_BYTES;
        (tables.image()[16..25].to_vec(), xxhash_rust::xxh3::xxh3_64(&tables.image()[32..distances_end]))
    };
    assert_eq!(
        [hash(4, 4, false), hash(4, 4, true), hash(5, 5, false)],
        [
            (vec![2, 0, 0, 0, 4, 4, 0, 3, 2], 17139228659694329249),
            (vec![2, 0, 0, 0, 4, 4, 0, 3, 3], 10480027037565384395),
            (vec![2, 0, 0, 0, 5, 5, 0, 3, 2], 3443131093675767656),
        ]
    );
}

#[test]
fn any_damage_is_refused() {
    let mut random = Random::new(1);
    for tables in [
        build(2, 4, 1),
        multi_tile(2, 3),
        build(3, 4, 1),
        TableSet::small_catalog(Shape::new(2, 9).unwrap(), 5),
    ] {
        let whole = tables.image();
        assert_eq!(open(whole).unwrap().header(), tables.header());
        for place in
            (0..HEADER_BYTES + 16).chain((0..100).map(|_| random.below(whole.len()))).chain([whole.len() - 1])
        {
            let mut altered = whole.to_vec();
            altered[place] ^= 1 << (place % 8);
            assert!(open(&altered).is_err(), "byte {place} was altered");
            assert!(open(&whole[..place]).is_err(), "cut at {place}");
        }
        assert!(open(&[whole, &[0]].concat()).is_err());
    }
}

#[test]
fn a_later_format_version_is_named() {
    let mut bytes = build(2, 2, 1).image().to_vec();
    bytes[16] = 4;
    assert_eq!(open(&bytes).unwrap_err(), FormatError::Version(4));
}

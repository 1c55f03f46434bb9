//! A `.csv` of objects.

use farlands::export::Area;
use farlands::terrain::PlacedObject;

use crate::Workshop;

#[test]
fn the_list_is_the_librarys_and_each_tree_stands_where_it_says() {
    let workshop = Workshop::new();
    workshop.export("--area -150,-33,170,210 -o a.csv --threads 3");
    let text = String::from_utf8(workshop.read("a.csv")).unwrap();
    let rows = text.strip_prefix("kind,x,y,z,turn\n").unwrap().lines().map(|line| {
        let [kind, x, y, z, turn] = Vec::from_iter(line.split(','))[..] else { panic!("{line}") };
        let [x, z] = [x, z].map(|number| number.parse().unwrap());
        PlacedObject { kind: kind.into(), x, y: y.parse().unwrap(), z, turn: turn.parse().unwrap() }
    });
    let objects = Vec::from_iter(rows);
    let terrain = &workshop.terrain;
    assert!(objects.len() > 50 && objects == terrain.objects(Area::new([-150, -33], [170, 210]).unwrap()));
    for PlacedObject { kind, x, y, z, .. } in objects {
        assert!(kind == "oak" && (-150..20).contains(&x) && (-33..177).contains(&z));
        assert_eq!(y, terrain.ground(x, z).unwrap().ceil() as i32);
        assert!(terrain.height(x, z).unwrap() > y);
    }
}

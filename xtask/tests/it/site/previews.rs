//! The previews.

use super::{OVERLOADS, Page, SHAPES, project_with};

#[test]
fn more_previews_draw_than_a_browser_has_contexts() {
    let preview = |n| {
        format!(
            "[[preview]]\ntitle = 'p'\nsetup = 'Box box = Box(4.0 * UNIT);'\n\
             glsl = 'vec3({n}.0 / 255.0, scaled(4.0 * step(0.0, position.x)), box.side + time)'\n"
        )
    };
    let project = project_with(SHAPES, &(0..40).map(preview).collect::<String>());
    let mut page = Page::of(&project);
    assert_eq!(page.colours(0), ["0,0,255,255", "0,255,255,255"]);
    let last_is_drawn = page.ask("document.querySelector('.card:last-child canvas').width > 1");
    assert_eq!(last_is_drawn, false, "it is out of view");
    for n in 1..40 {
        assert_eq!(page.colours(n), [format!("{n},0,255,255"), format!("{n},255,255,255")]);
    }
    page.has_no_console_error();
}

#[test]
fn a_preview_moves_once_it_plays() {
    let project = project_with(SHAPES, "[[preview]]\ntitle = 'p'\nglsl = 'step(0.05, time)'");
    let mut page = Page::of(&project);
    assert_eq!(page.colours(0), ["0,0,0,255"]);
    page.ask("document.getElementById('pause').click(); document.querySelector('.card').click()");
    page.wait_until(
        "document.querySelector('dialog canvas').getContext('2d').getImageData(0, 0, 1, 1).data[0] === 255",
    );
    assert_eq!(page.texts("dialog pre"), ["step(0.05, time)"]);
    page.has_no_console_error();
}

#[test]
fn every_preview_that_does_not_compile_is_named() {
    let project = project_with(
        SHAPES,
        "preview = [
            { title = 'Typo', glsl = 'aera(time)' },
            { title = 'Fine', glsl = 'area(time)' },
            { title = 'Flat', glsl = 'position' },
        ]",
    );
    project.write("out/index.html", "earlier");
    project
        .run(&["site", "out"])
        .exits(1)
        .says("preview \"Typo\" does not compile:\n  line 1: 'aera'")
        .says("preview \"Flat\" does not compile:\n  its `glsl` must be a float, a vec3 or a vec4")
        .never_says("Fine");
    assert_eq!(project.read("out/index.html"), "earlier");
}

#[test]
fn a_preview_links_to_the_overload_that_it_calls() {
    let preview = "[[preview]]\ntitle = 'p'\nglsl = 'maths_twice(position).x'";
    let mut page = Page::of(&project_with(OVERLOADS, preview));
    page.click(".card", "p");
    assert_eq!(page.texts("dialog .links a"), ["maths::twice"]);
    page.click("dialog .links a", "");
    page.arrives_at("float2 maths::twice(float2 v)");
    page.has_no_console_error();
}

#[test]
fn previews_follow_a_prefix_and_a_rename() {
    let previews = "preview = [
        { title = 'Plain', setup = 'Box box = Box(4.0); float area = UNIT;', glsl = 'scaled(box.side) * area * 4.0 / 5.0' },
        { title = 'Final', glsl = 'my_scaled(QUARTER * 3.2)' },
    ]";
    let project = project_with(SHAPES, previews);
    project.run(&["site", "--prefix", "my_", "--rename", "UNIT=QUARTER"]).exits(0);
    let mut page = Page::open(&project);
    assert_eq!([page.colours(0), page.colours(1)], [["51,51,51,255"]; 2]);
    page.click(".card", "Plain");
    assert!(
        page.texts("dialog pre")[0].starts_with("my_Box box = my_Box(4.0); float area = QUARTER;")
    );
    page.has_no_console_error();
}
